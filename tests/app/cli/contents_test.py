#!/usr/bin/env python3
"""Tests what tscope makes of tokens, embeddings, patches and messages.

Usage: contents_test.py PATH_TO_TSCOPE [unittest options]
"""
import json
import math
import random

from support import Case, example, field, framed, main, png, records, varint


def piece_model(pieces, normalising=b""):
    """From pairs of a text and its kind."""
    def piece(text, kind):
        return field(1, field(1, text.encode()) + b"\x15\0\0\0\0\x18" + varint(kind))
    return b"".join(piece(*each) for each in pieces) + field(3, normalising)


class Tokens(Case):
    def texts(self, vocabulary, *lists):
        self.write("a.tfrecord", records(*({"ids": ids} for ids in lists)))
        return [row["ids"][0] for row in self.rows("a.tfrecord", "--vocab", f"ids={vocabulary}")]

    def tokenizer(self, tokens, decoder):
        model = {"vocab": {token: i for i, token in enumerate(tokens)}}
        added = [{"id": len(tokens), "content": "<end of it>"}]
        return self.write("t.json", json.dumps({"model": model, "added_tokens": added, "decoder": decoder}).encode())

    def test_a_sentencepiece_model_has_silent_unknown_and_byte_pieces(self):
        pieces = [("<unk>", 2), ("<s>", 3), ("<0xC3>", 6), ("<0xA9>", 6), ("▁caf", 1), ("▁", 1)]
        model = self.write("any name", piece_model(pieces))
        self.assertEqual(self.texts(model, [1, 5, 4, 2, 3, 4], [4, 0, 2], [9]),
                         ["café caf", "caf ⁇ \ufffd", "<id 9?>"])
        self.assertEqual(self.texts(self.write("m", piece_model(pieces, b"\x20\0")), [1, 5, 4]), [" caf"])
        self.assertEqual(self.texts(self.write("m", piece_model(pieces, b"\x18\0\x20\0")), [4]), [" caf"])

    def test_a_tokenizer_is_decoded_as_it_says(self):
        ends = self.tokenizer(["lo", "w</w>"], {"type": "BPEDecoder", "suffix": "</w>"})
        self.assertEqual(self.texts(ends, [0, 1, 0, 1]), ["low low"])
        steps = [{"type": "Replace", "pattern": {"String": "▁"}, "content": " "}, {"type": "ByteFallback"},
                 {"type": "Fuse"}, {"type": "Strip", "content": " ", "start": 1, "stop": 0}]
        fallback = self.tokenizer(["▁a", "<0xC3>", "<0xA9>"], {"type": "Sequence", "decoders": steps})
        self.assertEqual(self.texts(fallback, [0, 1, 2, 0, 3], [1, 2, 1]), ["aé a<end of it>", "\ufffd" * 3])
        self.assertEqual(self.texts(self.tokenizer(["Ġa", "Ã", "©"], {"type": "ByteLevel"}), [0, 1, 2, 3, 1]),
                         [" aé<end of it>\ufffd"])

    def test_ids_may_lie_far_apart(self):
        vocabulary = self.write("vocab.json", json.dumps({"a": 0, "Ġb": 3, "Ġfar": 10 ** 12}).encode())
        self.assertEqual(self.texts(vocabulary, [0, 10 ** 12, 1, 3, -1, 0]), ["a far <id 1?> b <id -1?>a"])

    def test_a_cut_character_does_not_hide_a_record_from_a_search(self):
        vocabulary = self.tokenizer(["find", "Ġme", "Ã"], {"type": "ByteLevel"})
        self.write("a.tfrecord", records({"ids": [0, 1, 2]}, {"ids": [1, 0]}))
        self.assertEqual(self.count("a.tfrecord", "--vocab", f"ids={vocabulary}", "--where", 'search("find me")'), 1)

    def test_a_decoder_that_would_be_misread_is_refused(self):
        self.write("a.tfrecord", records({"ids": [0]}))
        growing = {"type": "Replace", "pattern": {"String": "a"}, "content": "a" * 100}
        cases = {"type Novel": [{"type": "Novel"}], "16 times": [growing] * 9,
                 "after the tokens are joined": [{"type": "Fuse"}, {"type": "BPEDecoder", "suffix": "x"}]}
        for words, steps in cases.items():
            vocabulary = self.tokenizer(["a"], {"type": "Sequence", "decoders": steps})
            self.assert_refused(["cat", "a.tfrecord", "--vocab", f"ids={vocabulary}"], "t.json", words)

    def test_the_commonest_tokens_are_text(self):
        vocabulary = self.tokenizer(["Ġthe", "end"], {"type": "ByteLevel"})
        self.write("a.tfrecord", records({"ids": [0, 0, 0, 1]}))
        self.assertIn("␣the (0) 75", self.tscope("stats", "a.tfrecord", "--vocab", f"ids={vocabulary}"))


class Neighbours(Case):
    def test_they_are_those_of_a_plain_loop(self):
        chance = random.Random(3)
        vectors = [[float(chance.randint(-99, 99)) for _ in range(16)] for _ in range(300)]
        odd = [{"v": [0.0] * 16}, {"v": [math.nan] * 16}, {"v": [1.0, 2.0]}, {"other": [1]}]
        self.write("a.tfrecord", records(*({"v": vector} for vector in vectors), *odd))

        def cosine(row):
            product = sum(a * b for a, b in zip(vectors[row], vectors[7]))
            return product / math.hypot(*vectors[row]) / math.hypot(*vectors[7])
        expected = sorted(set(range(300)) - {7}, key=cosine, reverse=True)
        found = self.report("near", "a.tfrecord", "--columns", "v", "--row", 7, "--limit", 999)["neighbours"]
        self.assertEqual([each["row"] for each in found], expected)
        self.assertAlmostEqual(found[0]["cosine"], cosine(expected[0]))
        self.assertIn("2 records are left out", self.messages)
        among = self.report("near", "a.tfrecord", "--row", 7, "--where", "row() > 200")["neighbours"]
        self.assertEqual([each["row"] for each in among], [row for row in expected if row > 200][:10])
        for row, words in {300: "all zeros", 301: "not finite", 303: "no list of numbers", 304: "no record"}.items():
            self.assert_refused(["near", "a.tfrecord", "--columns", "v", "--row", row], words)


class Patches(Case):
    def test_a_mixer_changes_no_value_and_one_that_does_not_fit_says_so(self):
        self.write("p-00000.tfrecord", records({"B1": [0.5] * 24}))
        self.write("p-mixer.json", b'{"patchDimensions": [6, 4]}')
        self.write("other-mixer.json", b"not JSON")
        self.assertEqual((self.rows("p-00000.tfrecord"), self.messages), ([{"B1": [0.5] * 24}], ""))
        self.write("p-mixer.json", b'{"patchDimensions": [5, 5]}')
        self.assertEqual(self.rows("p-00000.tfrecord"), [{"B1": [0.5] * 24}])
        self.assertIn("p-mixer.json is not used", self.messages)


class Messages(Case):
    def test_ranking_lists_have_a_step_for_each_document(self):
        documents = [{"score": [0.5], "title": ["a"]}, {"score": [1.5]}, {}, {"title": ["d", "e"]}]
        payload = b"".join(field(1, example(each)) for each in documents) + field(2, example({"query": ["q"]}))
        self.write("a.tfrecord", framed(payload))
        self.assertEqual(self.report("info", "a.tfrecord")["payload"], "ExampleListWithContext")
        self.assertEqual(self.rows("a.tfrecord"),
                         [{"query": ["q"], "score": [[0.5], [1.5], [], []], "title": [["a"], [], [], ["d", "e"]]}])
        self.assertEqual(self.rows("a.tfrecord", "--steps", "--where", "score > 1", "--columns", "step,query"),
                         [{"step": 1, "query": ["q"]}])
        self.tscope("export", "a.tfrecord", "-o", "b.tfrecord")
        self.assertEqual((self.folder / "b.tfrecord").read_bytes(), framed(payload))

    def test_other_messages_around_examples_are_no_ranking_lists(self):
        inner = example({"x": [1]})
        for payload in (field(1, inner) + field(3, b"more"), field(2, inner) * 2, field(1, b"text")):
            self.write("a.tfrecord", framed(payload))
            self.assertEqual(self.report("info", "a.tfrecord")["payload"], "bytes")

    def test_a_definition_may_import_tensorflows(self):
        self.write("a.tfrecord", framed(field(1, example({"x": [4]})) + b"\x10\x01"))
        text = """syntax = "proto3"; import "tensorflow/core/example/example.proto";
            import "tensorflow/core/example/feature.proto"; import "tensorflow/core/framework/types.proto";
            message Mine { tensorflow.Example inner = 1; tensorflow.DataType kind = 2; tensorflow.Feature f = 3; }"""
        self.write("mine.proto", text.encode())
        rows = self.rows("a.tfrecord", "--proto", "mine.proto", "--as", "Mine", "--where", 'kind == "DT_FLOAT"')
        self.assertEqual(len(rows), 1)
        self.assertEqual(self.rows("a.tfrecord", "--proto", "mine.proto", "--as", "Mine", "--columns", "inner/x"),
                         [{"inner/x": [4]}])
        self.write("mine.proto", text.replace("tensorflow/core/framework", "elsewhere").encode())
        self.assert_refused(["cat", "a.tfrecord", "--proto", "mine.proto", "--as", "Mine"], "elsewhere/types.proto")

    def test_pictures_inside_unknown_messages_are_saved(self):
        pictures = [png(5 + i, 5) for i in range(4)]
        payloads = [b"\x08\x07" + b"".join(field(4, field(1, b"front") + field(2, picture)) for picture in pair)
                    for pair in (pictures[:2], pictures[2:])]
        self.write("a.tfrecord", framed(*payloads))
        self.assertEqual(self.rows("a.tfrecord", "--as", "fields", "--columns", "field_1,field_4/1", "--limit", 1),
                         [{"field_1": [7], "field_4/1": ["front", "front"]}])
        self.tscope("export", "a.tfrecord", "--as", "fields", "--format", "files", "-o", "out")
        self.assertEqual([path.read_bytes() for path in sorted((self.folder / "out").glob("*.png"))], pictures)


if __name__ == "__main__":
    main(__doc__)
