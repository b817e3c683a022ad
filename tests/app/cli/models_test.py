#!/usr/bin/env python3
"""The formats of models, against what their own libraries read. usage: models_test.py TSCOPE

MODEL_FIXTURES names a folder that make_model_fixtures.py has just written, in place of the stored copies.
"""
import json
import math
import os
import pickle
import random
import shutil
import struct
import zipfile
from pathlib import Path

from support import FIXTURES, RUN, TABLE, Case, main, safetensors

MODELS = Path(os.environ.get("MODEL_FIXTURES", FIXTURES.parent / "models")).resolve()
EXPECTED = {path.stem: json.loads(path.read_text()) for path in MODELS.glob("*.json")}
TORCH_MAGIC = b"".join(pickle.dumps(value, 2) for value in (0x1950A86A20F9469CFC6C, 1001, {}))


def flat(values):
    return [item for part in values for item in flat(part)] if isinstance(values, list) else [values]


class ModelCase(Case):
    def copy(self, name, to=None):
        target = self.folder / (to or name)
        target.parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (MODELS / name).is_dir() else shutil.copy)(MODELS / name, target)
        return target

    def listed(self, *arguments, **options):
        return {tensor["name"]: tensor for tensor in self.report("ls", *arguments, **options)["tensors"]}

    def lost(self, path):
        return {problem.get("tensor") for problem in self.report("verify", path, status=1)["problems"]}

    def flip(self, path, offset):
        content = bytearray(path.read_bytes())
        content[offset] ^= 16
        path.write_bytes(content)

    def assert_values(self, found, expected, where):
        self.assertEqual(len(found), len(expected), where)
        for value, wanted in zip(found, expected):
            close = isinstance(wanted, float) and math.isclose(value, wanted, rel_tol=2e-6, abs_tol=1e-6)
            self.assertTrue(close or value == wanted, f"{where}: {value} is not {wanted}")


class Values(ModelCase):
    def test_every_tensor_is_what_its_library_reads(self):
        self.assertEqual(len(EXPECTED), 24)
        has_more = {"integer.onnx", "quantised.pb", "blocks.gguf", "script.pt"}
        for name, expected in EXPECTED.items():
            found = {row["name"]: row for row in self.rows(MODELS / name)}
            self.assertEqual(set(found) & set(expected) if name in has_more else set(found), set(expected), name)
            for key, tensor in expected.items():
                self.assertEqual((found[key]["dtype"], found[key]["shape"]), (tensor["dtype"], tensor["shape"]), key)
                self.assert_values(flat(found[key]["values"]), tensor["values"], f"{name} {key}")

    def test_any_slice_is_that_of_the_whole(self):
        chance = random.Random(15)
        matrices = [(name, key, tensor) for name, expected in sorted(EXPECTED.items())
                    for key, tensor in expected.items() if len(tensor["shape"]) == 2]
        for name, key, tensor in matrices:
            rows, columns = tensor["shape"]
            down, across = (slice(chance.randrange(size), None, chance.choice([1, 2, 3, -1, -2]))
                            for size in (rows, columns))
            row, = self.rows(MODELS / name, "--tensor", key, "--slice",
                             f"{down.start}::{down.step}, {across.start}::{across.step}")
            expected = [tensor["values"][i * columns + j] for i in range(rows)[down] for j in range(columns)[across]]
            self.assert_values(flat(row["values"]), expected, f"{name} {key}")

    def test_content_says_what_a_file_is(self):
        formats = {"net.keras": "Keras archive", "legacy.h5": "Keras HDF5", "arrays.h5": "HDF5", "views.pt": "PyTorch",
                   "legacy.pth": "PyTorch", "script.pt": "PyTorch", "blocks.gguf": "GGUF", "int8.tflite": "TFLite",
                   "inline.onnx": "ONNX", "frozen.pb": "frozen graph"}
        for name, expected in formats.items():
            self.assertEqual(self.report("info", self.copy(name, "blob"))["format"], expected)
        for content in (b"GGUF is a format\n", b"\x08\x01\x10\x02", b"\x0a\x05\x0a\x03abc", b"    TFL3 notes"):
            self.assert_refused(["ls", self.write("blob", content)], "is not a TFRecord")
        self.assert_refused(["ls", self.write("blob", pickle.dumps({"a": 1}))], "torch.save()")
        self.assertEqual(self.count(shutil.copy(TABLE, self.folder / "records.pt")), 100)
        self.assertEqual(self.count(MODELS / "frozen.pb", "--as", "tensorflow.GraphDef"), 1)

    def test_an_archive_that_was_zipped_again_reads_the_same(self):
        for name in ("net.keras", "views.pt"):
            with zipfile.ZipFile(MODELS / name) as old:
                with zipfile.ZipFile(self.folder / name, "w", zipfile.ZIP_DEFLATED) as new:
                    for member in old.namelist():
                        new.writestr(member, old.read(member))
            self.assertEqual(self.tscope("cat", name), self.tscope("cat", MODELS / name))

    def test_quantised_tensors_say_how_they_are_stored(self):
        listed = self.listed(MODELS / "blocks.gguf")
        self.assertEqual((listed["Q4_K"]["stored_type"], listed["Q4_K"]["stored_bytes"]), ("Q4_K", 144))
        self.assertIn("IQ2_XXS is unsupported", listed["IQ2_XXS"]["unsupported"])
        self.assertEqual(self.listed(MODELS / "inline.onnx")["w"]["stored_type"], "int8")
        changes = self.report("diff", MODELS / "blocks.gguf", MODELS / "blocks.gguf", status=1)["tensors"]
        self.assertEqual([(each["name"], each["status"]) for each in changes if each["status"] != "same"],
                         [("IQ2_XXS", "unsupported")])
        self.tscope("export", MODELS / "blocks.gguf", "-o", "out.safetensors")
        self.assertIn("IQ2_XXS", self.messages)
        self.assertEqual(self.count("out.safetensors"), 14)

    def test_what_is_unsupported_is_no_damage(self):
        listed = self.listed(MODELS / "unsupported.h5")
        self.assertEqual({name for name in listed if "unsupported" in listed[name]}, {"external", "lzf", "table"})
        self.assertTrue(self.report("verify", MODELS / "unsupported.h5")["ok"])
        self.assertEqual(self.report("verify", MODELS / "latest.h5")["intact"], 2)

    def test_a_gguf_file_is_a_vocabulary(self):
        self.assertEqual(self.report("info", MODELS / "blocks.gguf")["metadata"]["tokenizer.ggml.tokens"][2], "▁cat")
        row, = self.rows(TABLE, "--rows", "2:3", "--columns", "id", "--vocab", f"id={MODELS / 'blocks.gguf'}")
        self.assertIn("cat", str(row["id"]))


class Names(ModelCase):
    def test_keras_names_layers_and_weights(self):
        expected = {f"{layer}/{weight}" for layer in ("stem", "head/hidden", "head/out")
                    for weight in ("kernel", "bias")}
        expected |= {f"norm/{weight}" for weight in ("gamma", "beta", "moving_mean", "moving_variance")}
        for name in ("net.keras", "legacy.h5", "sharded"):
            tensors = self.listed(MODELS / name).values()
            self.assertEqual({each["readable_name"] for each in tensors if each["role"] == "weight"}, expected, name)
            self.assertEqual(sum(each["role"] == "optimizer" for each in tensors), 18)
        self.assertEqual(self.report("info", MODELS / "net.keras")["metadata"]["model_config"]["config"]["name"], "net")
        self.assertEqual({each["role"] for each in self.listed(MODELS / "arrays.h5").values()}, {"weight"})

    def test_pytorch_tells_the_optimizer_by_its_form(self):
        roles = {name: tensor["role"] for name, tensor in self.listed(MODELS / "training.pt").items()}
        self.assertEqual({role for name, role in roles.items() if name.startswith("trainer/")}, {"optimizer"})
        self.assertEqual(roles["model/fc.weight"], "weight")
        metadata = self.report("info", MODELS / "training.pt")["metadata"]
        self.assertEqual((metadata["epoch"], metadata["best"], metadata["args"]["rate"]), (3, 0.75, 0.1))
        self.assertEqual({name: each["tied_to"] for name, each in self.listed(MODELS / "views.pt").items()
                          if "tied_to" in each}, {"tied": "base"})

    def test_orbax_tells_the_optimizer(self):
        self.assertEqual({name: tensor["role"] for name, tensor in self.listed(MODELS / "ocdbt").items()},
                         {"opt_state/0/mu": "optimizer", "params/layer.0/kernel": "weight", "step": "bookkeeping"})


class Graphs(ModelCase):
    def test_a_saved_model_without_variables(self):
        info = self.report("info", MODELS / "served")
        signature = info["signatures"]["serving_default"]
        self.assertEqual((list(info["signatures"]), info["tags"], info["assets"]),
                         (["serving_default"], ["serve"], ["assets/words.txt"]))
        self.assertEqual((signature["inputs"]["x"]["dtype"], signature["outputs"]["scaled"]["shape"]),
                         ("float32", [-1, 2]))
        self.assertEqual(info["ops"]["Tanh"], 1)
        self.assertRegex(info["tensorflow_version"], r"^2\.")
        self.assertEqual(self.rows(MODELS / "constant", "--tensor", "k")[0]["values"], [2, 3])
        (self.copy("served") / "assets/words.txt").unlink()
        self.assertEqual(self.report("info", "served")["missing_assets"], ["assets/words.txt"])

    def test_a_saved_model_that_has_lost_its_variables_says_so(self):
        self.write("model/saved_model.pb", (FIXTURES / "keras/exported/saved_model.pb").read_bytes())
        self.assertIn("serve", self.report("info", "model", status=1)["signatures"])
        self.assertIn("variables", self.messages)
        graph = self.copy("served") / "saved_model.pb"
        graph.write_bytes(graph.read_bytes()[:500])
        self.assertIn("saved_model.pb", self.tscope("verify", "served", status=1))

    def test_other_graphs_have_the_same_table(self):
        for name, op, shape in (("int8.tflite", "CONV_2D", [-1, 4, 4, 3]), ("frozen.pb", "Conv2D", [-1, 4, 4, 3]),
                                ("inline.onnx", "MatMul", [-1, 3])):
            info = self.report("info", MODELS / name)
            signature, = info["signatures"].values()
            self.assertEqual(([port["shape"] for port in signature["inputs"].values()], len(signature["outputs"])),
                             ([shape], 1), name)
            self.assertEqual(info["ops"][op], 1)
        self.assertEqual(self.report("info", MODELS / "inline.onnx")["ops"]["Constant"], 3)


class Twins(ModelCase):
    def test_a_model_pairs_with_its_conversions(self):
        for other, tolerance in (("frozen.pb", 0), ("int8.tflite", 0.02)):
            changes = self.report("diff", MODELS / "net.keras", MODELS / other, "--weights-only", status=1)["tensors"]
            by_name = {change.get("readable_name"): change for change in changes}
            for name in ("stem/kernel", "stem/bias", "head/out/kernel"):
                self.assertLessEqual(by_name[name]["relative_l2"], tolerance, name)
        self.assertEqual((by_name["stem/kernel"]["axes_of_b"], by_name["head/out/kernel"]["axes_of_b"]),
                         ([1, 2, 3, 0], [1, 0]))
        self.assertEqual(by_name["norm/moving_mean"]["status"], "only_a")  # The converter has folded it away.
        change, = self.report("diff", MODELS / "net.keras", MODELS / "int8.tflite", "--tensor", "stem/kernel",
                              status=1)["tensors"]
        self.assertIn("paired_with", change)

    def test_a_prefix_needs_no_rename_and_slips_in_porting_are_told(self):
        self.tscope("export", MODELS / "net.keras", "--weights-only", "--readable-names", "-o", "a.safetensors")
        self.tscope("export", "a.safetensors", "--rename", "^=module.", "-o", "b.safetensors")
        self.assertIn("10 of 10", self.tscope("diff", "a.safetensors", "b.safetensors"))
        self.tscope("export", "b.safetensors", "--transpose", "*hidden/kernel=1,0", "-o", "c.safetensors",
                    "--rename", "moving_mean=running_var", "--rename", "moving_variance=running_mean")
        changes = self.report("diff", "a.safetensors", "c.safetensors", status=1)["tensors"]
        self.assertEqual({change["name"] for change in changes if "doubt" in change},
                         {"norm/moving_mean", "norm/moving_variance", "head/out/kernel"})

    def test_other_values_of_the_same_shape_do_not_pair(self):
        chance = random.Random(1)
        for name, shape in (("kernel", [8, 8]), ("bias", [8]), ("stem", [4, 3, 3, 3])):
            data = struct.pack(f"<{math.prod(shape)}f", *(chance.gauss(0, 0.3) for _ in range(math.prod(shape))))
            self.write("other", safetensors({name: {"dtype": "F32", "shape": shape, "data_offsets": [0, len(data)]}},
                                            data))
            changes = self.report("diff", MODELS / "net.keras", "other", status=1)["tensors"]
            self.assertEqual({change["status"] for change in changes}, {"only_a", "only_b"})


class Folders(ModelCase):
    def saves(self, folder):
        return self.report("info", folder).get("saves")

    def test_numbered_files_and_folders_are_a_run(self):
        series = [("legacy.h5", ["e01.weights.h5", "e02.weights.h5", "e10.weights.h5"]),
                  ("net.keras", ["w.02-0.91.keras", "w.03-nan.keras"]),
                  ("views.pt", ["epoch=3-step=90.ckpt", "epoch=4-step=120.ckpt"]), ("ocdbt", ["5", "20", "100"])]
        for source, names in series:
            for name in names:
                self.copy(source, f"run-{source}/{name}")
            self.assertEqual(self.saves(f"run-{source}"), names)
        self.assertIn("save number 10 (e10.weights.h5)", self.tscope("check", "run-legacy.h5", "--all-steps"))
        for step in (500, 1000):
            self.tscope("export", RUN / f"ckpt-{9 if step > 500 else 1}", "-o", "model.safetensors")
            self.copy("training.pt", f"hf/checkpoint-{step}/optimizer.pt")
            shutil.move(self.folder / "model.safetensors", self.folder / f"hf/checkpoint-{step}")
        self.assertRegex(self.tscope("check", "hf", "--all-steps", status=1), r"first appears .*\(checkpoint-1000\)")
        self.assertIn("step 120 (epoch=4", self.tscope("check", "run-views.pt", "--all-steps"))
        self.copy("training.pt", "hf/checkpoint-700/optimizer.pt")
        self.tscope("check", "hf", "--all-steps", status=1)
        self.assertIn("checkpoint-700", self.messages)

    def test_a_model_does_not_change_what_a_folder_of_data_or_logs_opens_as(self):
        for split in ("train", "test"):
            self.write(f"data/{split}/part.tfrecord", TABLE.read_bytes())
        self.copy("views.pt", "data/norm.pt")
        self.assertEqual(self.count("data", "--split", "train"), 100)
        shutil.copytree(FIXTURES / "logs", self.folder / "run/logs")
        self.copy("views.pt", "run/best.pt")
        self.assertEqual(self.report("info", "run")["format"], "event files")
        for epoch in (1, 2):
            self.copy("views.pt", f"run/epoch_{epoch}.pt")
        self.assertEqual(self.saves("run"), ["epoch_1.pt", "epoch_2.pt"])

    def test_a_finished_model_goes_before_its_saves(self):
        for folder in ("hf", "hf/checkpoint-1", "hf/checkpoint-2"):
            self.copy("views.pt", f"{folder}/pytorch_model.bin")
        self.assertEqual(self.report("info", "hf")["files"][0]["path"], "hf/pytorch_model.bin")
        self.assert_refused(["ls", self.copy("views.pt", "dcp/__0_0.distcp").parent], "distributed")

    def test_other_numbers_make_no_run(self):
        for names in (["resnet18.pt", "resnet50.pt"], ["fold_1.pt", "fold_2.pt"], ["m-Q4_0.pt", "m-Q8_0.pt"],
                      ["consolidated.00.pth", "consolidated.01.pth"], ["model-7b.pt", "model-13b.pt"],
                      ["hf_model_0001_0.pt", "hf_model_0002_0.pt"]):
            for name in names:
                self.copy("views.pt", f"of-{names[0]}/{name}")
            self.assert_refused(["ls", f"of-{names[0]}"], *names)

    def test_a_ruined_save_is_a_problem_of_its_run(self):
        for name in ("epoch=1.ckpt", "epoch=3.ckpt"):
            self.copy("views.pt", f"run/{name}")
        self.write("run/epoch=2.ckpt", bytes(100))
        self.tscope("check", "run", "--all-steps", status=1)
        self.assertIn("epoch=2.ckpt", self.messages)

    def test_a_folder_opens_as_it_did_with_a_conversion_beside_it(self):
        self.copy("views.pt", "model/pytorch_model.bin")
        self.copy("training.pt", "model/optimizer.pt")
        self.write("model/flax_model.msgpack", b"\x81")
        info = self.report("info", "model")
        self.assertEqual((info["files"][0]["path"], info["not_opened"]),
                         ("model/pytorch_model.bin", ["model/flax_model.msgpack"]))
        self.copy("inline.onnx", "model/onnx/model.onnx")
        shutil.copy(FIXTURES / "grid.safetensors", self.folder / "model")
        self.assertEqual(self.report("info", "model")["format"], "safetensors")

    def test_shards_by_their_index(self):
        self.copy("module.pt", "model/pytorch_model-00001-of-00002.bin")
        shards = {"fc.weight": "pytorch_model-00001-of-00002.bin", "base": "../pytorch_model-00002-of-00002.bin"}
        self.write("model/pytorch_model.bin.index.json", json.dumps({"weight_map": shards}).encode())
        self.copy("views.pt", "pytorch_model-00002-of-00002.bin")
        self.assertIn("base", self.listed("model", status=1))
        self.assertIn("missing", self.messages)
        self.copy("views.pt", "model/pytorch_model-00002-of-00002.bin")
        self.assertEqual(set(self.listed("model")), set(EXPECTED["module.pt"]) | set(EXPECTED["views.pt"]))


class Damage(ModelCase):
    def test_a_zip_checksum_costs_its_tensor_unless_only_a_slice_is_read(self):
        path = self.copy("three.pt")
        self.flip(path, self.listed(path)["second"]["offset"] + 8000)
        self.assertEqual(self.lost(path), {"second"})
        damaged = [each["name"] for each in self.report("stats", path, status=1)["tensors"] if each.get("damaged")]
        self.assertEqual(damaged, ["second"])
        self.assertEqual(self.rows(path, "--tensor", "second", "--slice", "0, :2")[0]["values"], [1, 2])
        self.assert_refused(["export", path, "-o", "out.npz"], "second", status=1)

    def test_a_bad_checksum_in_a_keras_archive_is_the_files(self):
        path = self.copy("net.keras")
        self.flip(path, self.listed(path)["layers/conv2d/vars/0"]["offset"])
        self.assertEqual(self.lost(path), {None})
        for command in ("stats", "cat", "check"):
            self.tscope(command, path, "--tensor", "stem/bias", status=1)
        self.tscope("cat", path, "--tensor", "stem/kernel", "--slice", "0")

    def test_a_cut_costs_the_tensors_past_it(self):
        for name, key in (("three.pt", "second"), ("legacy.pth", "half"), ("blocks.gguf", "Q6_K"),
                          ("legacy.h5", "model_weights/stem/net/stem/kernel"), ("inline.onnx", "w_scale"),
                          ("net.keras", "layers/sequential/layers/dense/vars/0"), ("frozen.pb", None)):
            listed = self.listed(MODELS / name)
            key = key or [each for each in listed if "offset" in listed[each]][2]
            cut = listed[key]["offset"] + 2
            self.write(name, (MODELS / name).read_bytes()[:cut])
            lost = self.lost(name)
            self.assertTrue(key in lost or name.endswith((".h5", ".keras")) and None in lost, name)
            for row in self.rows(name, status=1):
                self.assertLess(listed[row["name"]].get("offset", 0), cut)
                self.assertEqual(row, self.rows(MODELS / name, "--tensor", row["name"])[0])
        self.assertEqual([row["name"] for row in self.rows("three.pt", status=1)], ["first"])

    def test_a_damaged_chunk_costs_only_the_slices_that_need_it(self):
        self.flip(self.copy("plain.zarr") / "sharded/c/1/0", -6)
        self.assertEqual(self.lost("plain.zarr"), {"sharded"})
        self.tscope("stats", "plain.zarr", "--tensor", "sharded", "--slice", ":4")
        self.assertIn("chunk [2, ", self.tscope("verify", "plain.zarr", status=1))
        self.assertTrue(self.report("stats", "plain.zarr", "--tensor", "sharded", status=1)["tensors"][0]["damaged"])

    def test_what_is_missing_is_not_taken_for_zeros(self):
        (self.copy("folders") / "params.layer.0.kernel/0.0").unlink()
        shutil.rmtree(self.folder / "folders/step")
        self.assertEqual(self.lost("folders"), {"params/layer.0/kernel", "step"})
        max((self.copy("ocdbt") / "ocdbt.process_0/d").iterdir(), key=lambda path: path.stat().st_size).unlink()
        self.assertIn("params/layer.0/kernel", self.lost("ocdbt"))
        self.copy("external.onnx")
        self.assertIn("raw", self.lost("external.onnx"))
        (self.copy("split") / "m-00001-of-00002.gguf").unlink()
        self.assertEqual(list(self.listed("split", status=1)), ["b"])

    def test_a_name_in_a_file_does_not_lead_out_of_its_folder(self):
        self.copy("external.data", "ternal.dat")
        content = (MODELS / "external.onnx").read_bytes()
        for location in (b"../ternal.dat", b"/an/other/dat"):
            self.write("model/m.onnx", content.replace(b"external.data", location))
            self.assertIn("not within the model's folder", self.tscope("verify", "model/m.onnx", status=1))

    def test_random_damage_never_crashes(self):
        chance = random.Random(15)
        for name in ("legacy.h5", "arrays.h5", "net.keras", "legacy.pth", "unchecked.pt", "blocks.gguf", "int8.tflite",
                     "inline.onnx", "frozen.pb"):
            for _ in range(12):
                content = bytearray((MODELS / name).read_bytes())
                for _ in range(6):
                    content[chance.randrange(len(content))] = chance.randrange(256)
                process = self.start("verify", self.write(name, content))
                process.communicate(timeout=60)
                self.assertIn(process.returncode, (0, 1, 2), name)


class Pickles(ModelCase):
    def write_pickle(self, pickled):
        return self.write("model.pt", TORCH_MAGIC + pickled + pickle.dumps([], 2))

    def test_nothing_is_run(self):
        class Command:
            def __reduce__(_):
                return os.system, ("touch ran",)
        for protocol in range(6):
            path = self.write_pickle(pickle.dumps({"hook": Command(), "n": [-2 ** 40, 1.5, None, True]}, protocol))
            self.assertEqual(self.report("info", path)["metadata"],
                             {"hook": {"class": "posix.system", "0": "touch ran"}, "n": [-2 ** 40, 1.5, None, True]})
        self.assertFalse((self.folder / "ran").exists())

    def test_circles_depth_and_repetition_are_bounded(self):
        circle = {"name": "a"}
        circle["self"] = circle
        self.assertEqual(self.report("info", self.write_pickle(pickle.dumps(circle, 2)))["metadata"]["name"], "a")
        deep, wide = [], []
        for _ in range(101):
            deep = [deep]
        for _ in range(60):
            wide = [wide, wide]
        self.assert_refused(["info", self.write_pickle(pickle.dumps(deep, 2))], "100 deep")
        self.assert_refused(["info", self.write_pickle(pickle.dumps(wide, 2))], "limit")


if __name__ == "__main__":
    main(__doc__)
