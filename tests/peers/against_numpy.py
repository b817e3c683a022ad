#!/usr/bin/env python3
"""Holds the figures of models against NumPy's, and those of logs against what TensorFlow was given to write.

Usage: against_numpy.py PATH_TO_TSCOPE [unittest options]
"""
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
import tensorflow as tf
from numpy.testing import assert_allclose
from safetensors.numpy import save_file
from tensorboard.plugins.hparams import api as hparams

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "app" / "cli"))
from support import Case, main  # noqa: E402


def int8_error(matrix, axis):
    step = np.abs(matrix).max(axis, keepdims=True) / 127
    step[step == 0] = 1
    return np.linalg.norm(matrix - np.round(matrix / step) * step) / np.linalg.norm(matrix)


class Models(Case):
    def setUp(self):
        super().setUp()
        self.chance = np.random.default_rng(1)

    def save(self, name, tensors):
        (self.folder / name).parent.mkdir(exist_ok=True)
        save_file(tensors, self.folder / name)
        return name

    def test_health(self):
        cases = [("tall", (3001, 67), 1, np.float32), ("wide", (45, 90001), 1, np.float16),
                 ("square", (300, 300), 1, ml_dtypes.bfloat16), ("double", (70, 50), 1, np.float64),
                 ("whole", (40, 30), 1, np.int8), ("conv.weight", (48, 16, 3, 3), 1, np.float32),
                 ("conv/kernel", (5, 5, 16, 48), 3, np.float32), ("query/kernel", (64, 4, 16), 1, np.float32),
                 ("output/kernel", (4, 16, 64), 2, np.float32)]
        for name, shape, split, dtype in cases:
            with self.subTest(name):
                tensor = (self.chance.standard_t(5, shape) * 9).clip(-127, 127).astype(dtype)
                tensor[1] = 0
                matrix = tensor.astype(np.float64).reshape(np.prod(shape[:split]), -1)
                got, = self.report("health", self.save("m.safetensors", {name: tensor}), "--spectrum")["tensors"]
                for side, axis in (("rows", 1), ("columns", 0)):
                    assert_allclose(got[side]["norms"], np.linalg.norm(matrix, axis=axis), rtol=1e-12)
                    assert_allclose(got[side]["largest"], np.abs(matrix).max(axis), rtol=0)
                for key, axis in (("per_tensor", None), ("per_row", 1), ("per_column", 0)):
                    assert_allclose(got["int8_error"][key], int8_error(matrix, axis), rtol=1e-9)
                spectrum = np.linalg.svd(matrix, compute_uv=False)
                assert_allclose(got["singular_values"], spectrum, rtol=0, atol=1e-7 * spectrum[0])

    def test_neighbours(self):
        matrix = self.chance.normal(size=(20000, 48)).astype(np.float32)
        units = matrix.astype(np.float64) / np.linalg.norm(matrix.astype(np.float64), axis=1, keepdims=True)
        cosines = units @ units[12345]
        nearest = np.argsort(-cosines)[1:26]
        got = self.report("near", self.save("m.safetensors", {"e": matrix}), "--row", 12345, "--limit",
                          25)["neighbours"]
        self.assertEqual([each["row"] for each in got], nearest.tolist())
        assert_allclose([each["cosine"] for each in got], cosines[nearest], rtol=1e-12)

    def test_figures_by_depth_and_by_save(self):
        saves = [[(self.chance.normal(size=(40, 30)) * (1 + layer)).clip(0).astype(np.float32) for layer in range(11)]
                 for _ in range(3)]
        for step, layers in enumerate(saves):
            self.save(f"run/step-{step}.safetensors", {f"h.{n}.weight": weight for n, weight in enumerate(layers)})
        before, now = (np.array(layers, np.float64).reshape(11, -1) for layers in saves[1:])
        expected = {"std": now.std(1), "norm": np.linalg.norm(now, axis=1), "largest": now.max(1),
                    "zeros": (now == 0).mean(1),
                    "change": np.linalg.norm(now - before, axis=1) / np.linalg.norm(before, axis=1)}
        for figure, values in expected.items():
            with self.subTest(figure):
                family, = self.report("layers", "run", "--figure", figure)["families"]
                assert_allclose(family["figures"], values, rtol=1e-9)
                mapped = self.report("layers", "run", "--figure", figure, "--all-steps")["layers"]
                assert_allclose([layer["figures"][2] for layer in mapped], values, rtol=1e-9)

    def test_the_cost_of_float16_by_scope(self):
        tensors = {f"b{n}/{part}": self.chance.normal(size=(50, 20)).astype(np.float32) for n in range(2)
                   for part in "qk"}
        sides = self.save("a.safetensors", tensors), self.save("b.safetensors",
                                                               {k: v.astype(np.float16) for k, v in tensors.items()})
        report = self.report("diff", *sides, "--tolerance", "1e-3")
        self.assertEqual({tensor["status"] for tensor in report["tensors"]}, {"close"})
        both = np.array([tensors["b1/q"], tensors["b1/k"]], np.float64)
        assert_allclose(report["scopes"][1]["relative_l2"],
                        np.linalg.norm(both - both.astype(np.float16)) / np.linalg.norm(both), rtol=1e-9)


class Logs(Case):
    def test_curves_and_hyperparameters(self):
        settings = {"a": {"lr": 0.001, "units": 32, "optimizer": "adam", "dropout": True},
                    "b": {"lr": 0.1, "dropout": False}}
        losses = np.random.default_rng(2).random(500).astype(np.float32)
        for run, own in settings.items():
            writer = tf.summary.create_file_writer(str(self.folder / "logs" / run))
            with writer.as_default():
                hparams.hparams(own)
                tf.summary.histogram("weights", losses, 0)
                tf.summary.text("note", "hello", 0)
                for step, loss in enumerate(losses):
                    tf.summary.scalar("train/loss", loss, step * 10)
            writer.close()
        report = self.report("curves", "logs")
        self.assertEqual(report["hparams"], settings)
        self.assertIs(report["hparams"]["a"]["dropout"], True)
        self.assertEqual([(each["run"], each["tag"], each["steps"], each["values"]) for each in report["curves"]],
                         [(run, "train/loss", list(range(0, 5000, 10)), losses.tolist()) for run in settings])


if __name__ == "__main__":
    main(__doc__)
