#!/usr/bin/env python3
"""Holds the text of token ids to that of the sentencepiece and tokenizers libraries, for trained and for random ids.

Usage: against_tokenizers.py PATH_TO_TSCOPE [unittest options]
"""
import random
import sys
from pathlib import Path

import sentencepiece
from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "app" / "cli"))
from support import ROOT, Case, main, records  # noqa: E402

ODD_LINES = ["Le café coûte 3 € — 你好 🙂.", "  two  spaces , and I do not know: it 's n't\tso ?", "a\nb"]
LINES = [line for line in (ROOT / "LICENSE").read_text().splitlines() if line.strip()]


class Libraries(Case):
    def assert_same_text(self, path, size, encode, decode):
        chance = random.Random(size)
        lists = [encode(line) for line in ODD_LINES + LINES[:40]]
        lists += [[chance.randrange(chance.choice([8, 300, size])) % size for _ in range(chance.randint(1, 9))]
                  for _ in range(1500)]
        lists += [ids[1:-1] for ids in lists[:3] if len(ids) > 2] + [[i] for i in range(size - 5, size)]
        self.write("ids.tfrecord", records(*({"ids": ids} for ids in lists)))
        for ids, row in zip(lists, self.rows("ids.tfrecord", "--vocab", f"ids={path}"), strict=True):
            self.assertEqual(row["ids"], [decode(ids)], ids)

    def test_sentencepiece_models(self):
        variants = [{}, {"byte_fallback": True}, {"model_type": "bpe", "byte_fallback": True, "pad_id": 3},
                    {"add_dummy_prefix": False}, {"remove_extra_whitespaces": False, "byte_fallback": True},
                    {"add_dummy_prefix": False, "remove_extra_whitespaces": False},
                    {"treat_whitespace_as_suffix": True}, {"model_type": "char", "unk_surface": "?"},
                    {"user_defined_symbols": ["<0x41>", "▁<sep>"], "control_symbols": ["<mask>"]}]
        for options in variants:
            with self.subTest(options):
                sentencepiece.SentencePieceTrainer.train(
                    sentence_iterator=iter(LINES), model_prefix=self.folder / "m", vocab_size=600, minloglevel=2,
                    **options)
                model = sentencepiece.SentencePieceProcessor(str(self.folder / "m.model"))
                self.assert_same_text("m.model", model.vocab_size(), model.encode, model.decode)

    def assert_same_as_tokenizer(self, model, trainer, splitter, decoder, normalizer=None):
        tokenizer = Tokenizer(model)
        tokenizer.pre_tokenizer, tokenizer.decoder, tokenizer.normalizer = splitter, decoder, normalizer
        tokenizer.train_from_iterator(LINES, trainer)
        tokenizer.add_tokens(["Two Words", "naïve", AddedToken("Ünnormal", normalized=False)])
        tokenizer.add_special_tokens(["<|end of text|>"])
        tokenizer.save(str(self.folder / "tokenizer.json"))
        tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        self.assert_same_text("tokenizer.json", tokenizer.get_vocab_size(), lambda line: tokenizer.encode(line).ids,
                              lambda ids: tokenizer.decode(ids, skip_special_tokens=False))

    def bpe_trainer(self, specials=(), **options):
        return trainers.BpeTrainer(vocab_size=600, special_tokens=["<unk>", *specials], show_progress=False, **options)

    def test_byte_level(self):
        trainer = self.bpe_trainer(initial_alphabet=pre_tokenizers.ByteLevel.alphabet())
        self.assert_same_as_tokenizer(models.BPE(), trainer, pre_tokenizers.ByteLevel(), decoders.ByteLevel())

    def test_byte_fallback(self):
        steps = [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", 1, 0)]
        for count in (3, 4):
            self.assert_same_as_tokenizer(
                models.BPE(byte_fallback=True), self.bpe_trainer(f"<0x{byte:02X}>" for byte in range(256)),
                pre_tokenizers.Metaspace(), decoders.Sequence(steps[:count]))

    def test_added_tokens_under_a_normalizer(self):
        marking = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
        steps = [decoders.Replace("▁", " "), decoders.Fuse(), decoders.Strip(" ", 1, 0)]
        self.assert_same_as_tokenizer(models.BPE(unk_token="<unk>"), self.bpe_trainer(), None, decoders.Sequence(steps),
                                      marking)
        self.assert_same_as_tokenizer(models.BPE(unk_token="<unk>"), self.bpe_trainer(), pre_tokenizers.Whitespace(),
                                      None, normalizers.BertNormalizer(strip_accents=False))

    def test_end_of_word_suffix(self):
        for suffix in ("</w>", "@@"):
            self.assert_same_as_tokenizer(models.BPE(unk_token="<unk>"), self.bpe_trainer(end_of_word_suffix=suffix),
                                          pre_tokenizers.Whitespace(), decoders.BPEDecoder(suffix))

    def test_word_pieces(self):
        for decoder in (decoders.WordPiece(), decoders.WordPiece(cleanup=False), None):
            trainer = trainers.WordPieceTrainer(vocab_size=600, special_tokens=["[UNK]"], show_progress=False)
            self.assert_same_as_tokenizer(models.WordPiece(), trainer, pre_tokenizers.BertPreTokenizer(), decoder)

    def test_unigram(self):
        for scheme in ("always", "first", "never"):
            trainer = trainers.UnigramTrainer(vocab_size=500, special_tokens=["<unk>"], unk_token="<unk>",
                                              show_progress=False)
            self.assert_same_as_tokenizer(models.Unigram(), trainer, pre_tokenizers.Metaspace(prepend_scheme=scheme),
                                          decoders.Metaspace(prepend_scheme=scheme))

    def test_rarer_decoders(self):
        for decoder in (decoders.CTC("<unk>", "|"), decoders.Replace(Regex("[aeiou]+"), "\\"),
                        decoders.Strip("t", 2, 0)):
            self.assert_same_as_tokenizer(models.BPE(unk_token="<unk>"), self.bpe_trainer(["|"]),
                                          pre_tokenizers.Whitespace(), decoder)


if __name__ == "__main__":
    main(__doc__)
