#!/usr/bin/env python3
"""Families, the health of matrices, neighbours and the overview of a comparison.

Usage: whole_model_test.py PATH_TO_TSCOPE [unittest options]
"""
import json
import math
import random
import struct

from support import Case, TABLE, main, safetensors


def model(tensors):
    """A safetensors file of float32, from lists or lists of lists."""
    entries, data = {}, b""
    for name, rows in tensors.items():
        is_matrix = isinstance(rows[0], list)
        items = [item for row in rows for item in row] if is_matrix else rows
        entries[name] = {"dtype": "F32", "shape": [len(rows), len(rows[0])] if is_matrix else [len(rows)],
                         "data_offsets": [len(data), len(data) + 4 * len(items)]}
        data += struct.pack(f"<{len(items)}f", *items)
    return safetensors(entries, data)


def noise(rows, columns, seed=0, scale=0.1):
    chance = random.Random(seed)
    return [[chance.gauss(0, scale) for _ in range(columns)] for _ in range(rows)]


def product(left, right):
    return [[sum(a * b for a, b in zip(row, column)) for column in zip(*right)] for row in left]


def scaled(rows, factor):
    return [[item * factor for item in row] for row in rows]


class Families(Case):
    def patterns(self, *names):
        path = self.write("m.safetensors", model({name: [1.0, 2.0] for name in names}))
        return {family["pattern"]: family["tensors"] for family in self.report("layers", path)["families"]}

    def test_members_come_in_order_of_depth(self):
        names = [f"h.{layer}.fc{part}.weight" for layer in range(12) for part in (1, 2)]
        self.assertEqual(self.patterns(*sorted(names), "head.weight"),
                         {"h.{0..11}.fc1.weight": names[::2], "h.{0..11}.fc2.weight": names[1::2]})

    def test_patterns_expand_to_just_the_layers_that_there_are(self):
        self.assertEqual(list(self.patterns(*(f"a.{n}.w" for n in (0, 1, 2, 7)), *(f"b.{n}.w" for n in (1, 3, 5, 7)),
                                            *(f"c{n:02}/w" for n in range(8, 12)))),
                         ["a.{0..2,7}.w", "b.{1..7..2}.w", "c{08..11}/w"])

    def test_the_first_keras_layer_has_no_number(self):
        names = ["conv2d/kernel", "conv2d_1/kernel", "conv2d_2/kernel"]
        self.assertEqual(self.patterns(*names), {"conv2d_{0..2}/kernel": names})

    def test_other_numbers_make_no_family(self):
        self.assertEqual(self.patterns("conv1d.weight", "conv2d.weight", "norm/0", "norm/1", "encoder.0.w",
                                       "decoder.1.w",
                                       "conv1x1.w", "conv3x3.w"), {})

    def test_experts_are_pooled_in_the_table_only(self):
        names = [f"layers.{layer}.experts.{expert}.w1" for layer in range(3) for expert in range(8)]
        self.assertEqual(len(self.patterns(*names)), 8)
        self.assertRegex(self.tscope("layers", "m.safetensors"), r"layers\.\{0\.\.2\}\.experts\.\*\.w1 +float32 +24 × ")

    def test_a_scope_ends_at_a_whole_part_of_the_name(self):
        path = self.write("m.safetensors", model({f"layers.{n}.w": [1.0] for n in (1, 10, 11)}))
        self.assertEqual(self.count(path, "--scope", "layers.1"), 1)
        self.assertEqual(self.count(path, "--scope", "layers"), 3)
        self.assert_refused(["count", path, "--scope", "lay"], "scope")

    def test_a_scope_does_not_change_which_number_counts_layers(self):
        self.patterns(*(f"h.{layer}.fc{part}.w" for layer in range(3) for part in (1, 2)))
        self.assertEqual(self.report("layers", "m.safetensors", "--scope", "h.1")["families"], [])

    def test_a_tie_needs_every_value_to_agree(self):
        embedding, nearly = noise(20, 8), noise(20, 8)
        nearly[19][7] += 1
        path = self.write("m.safetensors", model({"a_head.weight": embedding, "embed.weight": embedding, "z": nearly}))
        self.assertEqual(self.report("layers", path)["ties"], {"a_head.weight": "same values as embed.weight"})

    def test_the_configuration_is_shown_and_can_tie_a_head_that_is_not_stored(self):
        path = self.write("m/model.safetensors", model({"embed_tokens.weight": noise(20, 8)}))
        self.assertEqual(self.report("layers", path)["ties"], {})
        self.write("m/config.json", b'\xef\xbb\xbf{"tie_word_embeddings": true}\r\n')
        self.assertEqual(self.report("info", "m")["config.json"], {"tie_word_embeddings": True})
        self.assertIn("config.json", self.report("layers", "m")["ties"]["embed_tokens.weight"])
        self.write("m/config.json", b'{"limit": Infinity}')
        self.assertEqual(self.report("info", "m")["config.json"], '{"limit": Infinity}')

    def test_records_have_no_layers(self):
        self.assert_refused(["layers", TABLE], "holds records")


class RunMap(Case):
    def write_run(self, factor_of):
        for save in range(1, 5):
            tensors = {f"block_{n}/kernel": scaled(noise(8, 8, n), factor_of(n, save)) for n in range(3)}
            tensors |= {f"block_{n}/bias": [1e-9 * 100 ** save] * 8 for n in range(3)}
            self.write(f"run/step-{save}00.safetensors", model(tensors))

    def test_names_the_layer_that_went_first(self):
        self.write_run(lambda layer, save: math.nan if save == 4 else 5 if (layer, save) == (1, 3) else 1)
        report = self.report("layers", "run", "--all-steps")
        self.assertEqual(report["first"], {"scope": "block_1", "checkpoint": "step-300.safetensors"})
        self.assertEqual(report["layers"][0]["figures"][3], "NaN")
        changes = self.report("layers", "run", "--all-steps", "--figure", "change")["layers"][1]["figures"]
        self.assertEqual(changes[:2], [None, 0])
        self.assertAlmostEqual(changes[2], 4, places=5)

    def test_an_infinity_that_is_meant_blames_nothing(self):
        for save in (1, 2):
            self.write(f"run/step-{save}.safetensors", model({"a.weight": noise(8, 8), "a.min_val": [math.inf]}))
        self.assertIsNone(self.report("layers", "run", "--all-steps")["first"])

    def test_one_save_finds_the_one_before_it(self):
        self.write_run(lambda layer, save: 2 ** save)
        family = self.report("layers", "run/step-200.safetensors", "--figure", "change", "--tensor",
                             "*kernel")["families"][0]
        self.assertEqual(family["figures"], [1, 1, 1])
        self.assert_refused(["layers", "run/step-100.safetensors", "--figure", "change"], "no earlier save")

    def test_what_starts_at_zero_or_one_blames_nothing(self):
        for save in range(1, 5):
            gain = [1 + 1e-4 * 10 ** save * item for item in noise(1, 8)[0]]
            self.write(f"run/step-{save}.safetensors", model({
                "q.lora_A.weight": noise(8, 8), "q.lora_B.weight": scaled(noise(8, 8), 1e-5 * 10 ** save),
                "norm.weight": gain}))
        self.assertIsNone(self.report("layers", "run", "--all-steps")["first"])

    def test_a_blowup_is_told_though_all_is_finite(self):
        self.write_run(lambda layer, save: 1000 if layer == 1 and save >= 3 else 1)
        self.assertIn("blow up. block_1 went first", self.tscope("check", "run", "--all-steps"))
        self.write_run(lambda layer, save: 3 if save >= 3 else 1)
        self.assertNotIn("blow up", self.tscope("check", "run", "--all-steps"))

    def test_steady_growth_and_biases_that_leave_zero_blame_nothing(self):
        self.write_run(lambda layer, save: 1.3 ** save)
        self.assertIsNone(self.report("layers", "run", "--all-steps")["first"])


class MatrixChecks(Case):
    def findings(self, rows, name="fc.weight"):
        found = self.report("check", self.write("m.safetensors", model({name: rows})))["findings"]
        return [(finding["id"], finding["count"], finding.get("axis"), finding.get("indices")) for finding in found]

    def test_dead_rows_and_columns(self):
        rows = noise(64, 48)
        rows[5] = rows[6] = [0.0] * 48
        rows[60] = [1e-12] * 48
        self.assertEqual(self.findings(rows), [("dead-rows", 3, 0, [5, 6, 60])])
        self.assertEqual(self.findings([list(column) for column in zip(*rows)]), [("dead-rows", 3, 1, [5, 6, 60])])

    def test_the_padding_of_an_embedding_is_not_dead(self):
        rows = [[0.0] * 16] + noise(63, 16)
        self.assertEqual(self.findings(rows, "embeddings.weight"), [])
        self.assertEqual(self.findings(rows, "ensemble.member.weight"), [("dead-rows", 1, 0, [0])])

    def test_the_inputs_of_a_kernel_are_channels_and_its_positions_are_not(self):
        rows = noise(24, 32 * 4)
        for row in rows:
            row[20:24] = [0.0] * 4
            row[::4] = [0.0] * 32
        self.findings(rows)
        path = self.folder / "m.safetensors"
        path.write_bytes(path.read_bytes().replace(b'"dtype": "F32", "shape": [24, 128]',
                                                   b'"dtype":"F32","shape": [24,32,2,2]'))
        finding, = self.report("check", path)["findings"]
        self.assertEqual((finding["id"], finding["axis"], finding["indices"]), ("dead-rows", 1, [5]))

    def test_an_outlier_channel_alone_is_not_low_rank(self):
        rows = noise(128, 128)
        for row in rows:
            row[13] *= 300
        self.assertEqual(self.findings(rows), [("outlier-channel", 1, 1, [13])])

    def test_low_rank_shows_through_noise_and_past_an_outlier(self):
        rows = [[a + b for a, b in zip(*pair)]
                for pair in zip(product(noise(128, 2, 1, 1), noise(2, 128, 2, 1)), noise(128, 128, 3))]
        self.assertEqual(self.findings(rows), [("low-rank", 2, None, None)])
        for row, other in zip(rows, noise(128, 1, 4, 200)):
            row[7] = other[0]
        self.assertEqual([finding[0] for finding in self.findings(rows)], ["outlier-channel", "low-rank"])

    def test_healthy_matrices_are_left_alone(self):
        chance = random.Random(5)
        cases = {
            "noise": noise(128, 96),
            "half rank": product(noise(64, 32, 1), noise(32, 64, 2)),
            "pruned": [[item * (chance.random() < 0.3) for item in row] for row in noise(64, 64)],
            "uneven rows": [[item * (1 + index / 16) for item in row] for index, row in enumerate(noise(64, 64))],
            "thin": noise(256, 4),
            "identity": [[float(row == column) for column in range(32)] for row in range(32)],
        }
        for name, rows in cases.items():
            with self.subTest(name):
                self.assertEqual(self.findings(rows), [])

    def test_a_fourier_basis_is_no_matrix_of_weights(self):
        sines = [[math.sin(2 * math.pi * bin * tap / 64) for tap in range(64)] for bin in range(33)]
        self.assertEqual([finding[0] for finding in self.findings(sines)], ["dead-rows"])
        path = self.folder / "m.safetensors"
        path.write_bytes(path.read_bytes().replace(b'"shape": [33, 64]', b'"shape":[33,1,64]'))
        self.assertEqual(self.report("check", path)["findings"], [])

    def test_a_nan_is_told_once(self):
        rows = [[0.0] * 16] * 2 + noise(30, 16)
        rows[9][9] = math.nan
        path = self.write("m.safetensors", model({"w": rows}))
        self.assertEqual([finding["id"] for finding in self.report("check", path, status=1)["findings"]], ["nan"])


class Neighbours(Case):
    def setUp(self):
        super().setUp()
        rows = [[1.0, 0.0], [0.0, 0.0], [5.0, 5.0], [-1.0, 0.0], [2.0, 0.0], [math.nan, 1.0]]
        self.path = self.write("m/model.safetensors", model({"embed.weight": rows, "bias": [1.0, 2.0]}))

    def test_rows_without_a_direction_are_nobodys_neighbour(self):
        found = self.report("near", self.path, "--tensor", "embed.weight", "--row", 0)["neighbours"]
        self.assertEqual([(each["row"], round(each["cosine"], 4)) for each in found], [(4, 1), (2, 0.7071), (3, -1)])
        self.assertEqual(len(self.report("near", self.path, "--row", 0, "--limit", 2)["neighbours"]), 2)
        self.assert_refused(["near", self.path, "--row", 1], "all zeros")
        self.assert_refused(["near", self.path, "--row", 6], "no row 6")
        self.assert_refused(["near", self.path, "--tensor", "bias", "--row", 0], "not a matrix")

    def test_a_vocabulary_beside_the_model_counts_only_if_it_fits(self):
        self.write("m/vocab.json", json.dumps({"a": 0, "b": 1}).encode())
        self.assert_refused(["near", self.path, "--token", "a"], "needs a vocabulary")
        self.write("m/vocab.json", json.dumps({token: row for row, token in enumerate("abcdef")}).encode())
        self.assertEqual(self.report("near", self.path, "--token", "a")["neighbours"][0]["token"], "e")
        self.write("own.txt", b"u\r\nv\r\nw\r\nx\r\ny\r\nz\r\n")
        self.assertIn("y", self.tscope("near", self.path, "--token", "u", "--vocab", "embed.weight=own.txt"))


class Comparing(Case):
    def setUp(self):
        super().setUp()
        before = {f"block_{n}/kernel": noise(8, 8, n) for n in range(12)} | {"head/kernel": noise(8, 2)}
        before["block_3/bias"] = [1e-10] * 8
        after = before | {"block_3/bias": [1e-6] * 8, "block_10/kernel": scaled(before["block_10/kernel"], 1.0001),
                          "block_11/kernel": scaled(before["block_11/kernel"], 1.1), "head/kernel": noise(8, 2, 1)}
        self.sides = self.write("a.safetensors", model(before)), self.write("b.safetensors", model(after))

    def test_the_answer_is_one_sentence(self):
        report = self.report("diff", *self.sides, status=1)
        self.assertEqual(report["verdict"],
                         "10 of 14 weights are the same; block_3, block_10, block_11 and head moved.")
        self.assertEqual([tensor["name"] for tensor in report["tensors"][:4]],
                         ["head/kernel", "block_11/kernel", "block_10/kernel", "block_3/bias"])
        scopes = {scope["name"]: scope for scope in report["scopes"]}
        self.assertEqual((scopes["block_3"]["weights"], scopes["block_3"]["different"]), (2, 1))
        self.assertAlmostEqual(scopes["block_11"]["relative_l2"], 0.1, places=6)

    def test_what_is_close_is_no_difference(self):
        statuses = [tensor["status"]
                    for tensor in self.report("diff", *self.sides, "--tolerance", "1e-3", status=1)["tensors"]]
        self.assertEqual(statuses, ["changed"] * 3 + ["close"] + ["same"] * 10)
        self.tscope("diff", *self.sides, "--tolerance", "1e-3", "--scope", "block_10")
        self.assert_refused(["diff", *self.sides, "--tolerance", "-1"], "--tolerance")
        self.assert_refused(["diff", TABLE, TABLE, "--tolerance", "1"], "records")

    def test_training_is_told_from_conversion(self):
        def halved(factors):
            entries = {f"block_{n}/w": {"dtype": "F16", "shape": [2], "data_offsets": [4 * n, 4 * n + 4]}
                       for n in range(3)}
            return safetensors(entries, b"".join(struct.pack("<2e", 0.1 * each, 0.3) for each in factors))
        before = self.write("c.safetensors", model({f"block_{n}/w": [0.1, 0.3] for n in range(3)}))
        for factors, words in (((1, 1.1, 1), "block_1 moved. 2 are of another type"), ((1, 1, 1), "same. 3 are of"),
                               ((1, 1, math.inf), "block_2/w differs by NaN or infinity")):
            after = self.write("d.safetensors", halved(factors))
            self.assertIn(words, self.report("diff", before, after, status=1)["verdict"])

    def test_a_nan_is_never_close(self):
        sides = [self.write(f"{name}.safetensors", model({"w": [1.0, value]})) for name,
                 value in zip("cd", (1.0, math.nan))]
        self.assertEqual(self.report("diff", *sides, "--tolerance", "1e30", status=1)["tensors"][0]["status"],
                         "changed")
        self.assertIn("1 of 1", self.tscope("diff", *sides, "--where", "cosine < 0.99", status=1))

    def test_its_figures_can_be_filtered(self):
        def hits(expression, status=1):
            return [tensor["name"]
                    for tensor in self.report("diff", *self.sides, "--where", expression, status=status)["tensors"]]
        self.assertEqual(hits("cosine < 0.99"), ["head/kernel"])
        self.assertEqual(hits('relative_l2 > 0.01 and name ~ "block" and std > 0.01'), ["block_11/kernel"])
        self.assertEqual(hits("max_abs_diff > 100", status=0), [])
        self.assert_refused(["ls", self.sides[0], "--where", "cosine < 1"], "comparison")


if __name__ == "__main__":
    main(__doc__)
