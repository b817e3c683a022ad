#!/usr/bin/env python3
"""Writes the samples of episodes, tokens, masks, bands and embeddings again. Needs TensorFlow 2 and Pillow."""
import io
import json
import math
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from PIL import Image, ImageDraw

HERE = Path(__file__).resolve().parent
COLOURS = {"red": "#d1495b", "green": "#3c9d6b", "blue": "#3d7dd8"}
Features = dict[str, Any]


def feature(values: Any) -> tf.train.Feature:
    if isinstance(values, list) and isinstance(values[0], bytes):
        return tf.train.Feature(bytes_list={"value": values})
    flat = np.ravel(values)
    if flat.dtype.kind == "f":
        return tf.train.Feature(float_list={"value": flat})
    return tf.train.Feature(int64_list={"value": flat.astype(np.int64)})


def write(path: Path, records: Iterable[Features]) -> None:
    with tf.io.TFRecordWriter(str(path), "GZIP" if path.suffix == ".gz" else "") as writer:
        for record in records:
            example = tf.train.Example(features={"feature": {name: feature(each) for name, each in record.items()}})
            writer.write(example.SerializeToString(deterministic=True))


def encoded(picture: Image.Image, kind: str) -> bytes:
    stream = io.BytesIO()
    picture.save(stream, kind, optimize=True)
    return stream.getvalue()


def draw_arm(angles: np.ndarray, ball: np.ndarray, colour: str) -> tuple[Image.Image, np.ndarray]:
    """The scene, at three times the size of a frame, and where the hand is in it."""
    picture = Image.new("RGB", (480, 360), "#e9e4da")
    pen = ImageDraw.Draw(picture)
    pen.ellipse([*(ball - 18), *(ball + 18)], fill=colour)
    joint = np.array([240.0, 340.0])
    for angle in np.cumsum(angles):
        end = joint + 130 * np.array([math.sin(angle), -math.cos(angle)])
        pen.line([*joint, *end], fill="#6b7480", width=20)
        for place in (joint, end):
            pen.ellipse([*(place - 13), *(place + 13)], fill="#2f3640")
        joint = end
    return picture, joint


def write_arm(folder: Path, chance: np.random.Generator) -> None:
    """Episodes of an arm with two joints. The wrist camera of episode 2 drops out for a while."""
    def episode(number: int) -> Features:
        name = list(COLOURS)[number % 3]
        start, goal = np.array([-1.0, 0.6]), chance.uniform([0.1, 0.4], [0.6, 1.3])
        time = np.linspace(0, 1, 30 + 2 * number)
        angles = start + np.outer((1 - np.cos(time * math.pi)) / 2, goal - start)
        ball = draw_arm(goal, np.zeros(2), "black")[1]
        front, wrist = [], []
        for step, pose in enumerate(angles):
            scene, hand = draw_arm(pose, ball, COLOURS[name])
            close = scene.crop((*(hand - 70).round(), *(hand + 70).round())).resize((64, 64), Image.Resampling.LANCZOS)
            front.append(encoded(scene.reduce(3), "JPEG"))
            wrist.append(encoded(Image.new("RGB", (64, 64)) if number == 2 and 9 < step < 15 else close, "JPEG"))
        return {"steps/observation/image": front, "steps/observation/wrist_image": wrist,
                "steps/observation/joints": angles, "steps/action": np.gradient(angles, axis=0),
                "steps/instruction": [f"touch the {name} ball".encode()] * len(time), "steps/reward": (time == 1) * 1.0}
    write(folder / "episodes.tfrecord", map(episode, range(4)))


def write_sums(folder: Path, chance: np.random.Generator) -> None:
    """Packed questions and answers, of which only the answers are trained on."""
    vocabulary = {token: number for number, token in enumerate(["<pad>", "<ask>", "<answer>", "<end>"])}

    def tokens(text: str) -> list[int]:
        pieces = re.findall(r"<\w+>| ?[A-Za-z]{1,5}| ?\S", text)
        return [vocabulary.setdefault(piece.replace(" ", "Ġ"), len(vocabulary)) for piece in pieces]

    def packed() -> Features:
        lists: dict[str, list[int]] = {"input_ids": [], "loss_mask": [], "segment_ids": []}
        for segment in range(1, chance.integers(4, 8)):
            count, each = chance.integers(2, 30, 2)
            things = chance.choice(["apples", "marbles", "pencils"])
            question = tokens(f"<ask>There are {count} boxes of {each} {things}. How many is that altogether?<answer>")
            answer = tokens(f"Multiplying {count} by {each} gives {count * each} {things}.<end>")
            lists["input_ids"] += question + answer
            lists["loss_mask"] += [0] * len(question) + [1] * len(answer)
            lists["segment_ids"] += [segment] * (len(question) + len(answer))
        return {name: (values + [0] * 256)[:256] for name, values in lists.items()}
    write(folder / "packed.tfrecord.gz", (packed() for _ in range(60)))
    tokenizer = {"decoder": {"type": "ByteLevel"}, "model": {"type": "BPE", "vocab": vocabulary, "merges": []}}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer) + "\n")


def write_outlines(folder: Path, chance: np.random.Generator) -> None:
    """Polygons with masks, boxes and their corners as keypoints. The masks of picture 3 are shifted."""
    def scene(number: int) -> Features:
        picture, classes = Image.new("RGB", (960, 600), "#d9dee4"), Image.new("L", (320, 200))
        labels, masks, outlines = chance.permutation([1, 2, 3]), [], []
        for place, label in enumerate(labels):
            turns = chance.uniform(0, 7) + np.arange(label + 2) * 2 * math.pi / (label + 2)
            centre = [56 + 100 * place, chance.uniform(60, 140)]
            corners = centre + chance.uniform(34, 48) * np.c_[np.cos(turns), np.sin(turns)]
            ImageDraw.Draw(picture).polygon(list((3 * corners).ravel()), fill=tuple(chance.integers(50, 130, 3)))
            mask = Image.new("L", classes.size)
            for target, value in ((classes, int(label)), (mask, 1)):
                ImageDraw.Draw(target).polygon(list((corners + 14 * (number == 3)).ravel()), fill=value)
            masks.append(encoded(mask, "PNG"))
            outlines.append(corners / classes.size)
        sides = {axis + end.__name__: [end(outline[:, index]) for outline in outlines]
                 for index, axis in enumerate("xy") for end in (min, max)}
        return {"image/encoded": [encoded(picture.reduce(3), "JPEG")], "image/object/class/label": labels,
                "image/segmentation/class/encoded": [encoded(classes, "PNG")], "image/object/mask": masks,
                "image/object/keypoint/x": np.vstack(outlines)[:, 0],
                "image/object/keypoint/y": np.vstack(outlines)[:, 1],
                **{"image/object/bbox/" + name: values for name, values in sides.items()}}
    write(folder / "outlines.tfrecord", map(scene, range(12)))
    names = enumerate(["triangle", "square", "pentagon"], 1)
    (folder / "label_map.pbtxt").write_text("".join(f'item {{ id: {i} name: "{name}" }}\n' for i, name in names))


def write_terrain(folder: Path, chance: np.random.Generator) -> None:
    """Patches of made-up land and water, as Earth Engine exports them. One corner of each has no data."""
    def smooth(knots: int) -> np.ndarray:
        rough = Image.fromarray(chance.random((knots, knots), dtype=np.float32))
        return np.asarray(rough.resize((96, 96), Image.Resampling.BICUBIC))

    def patch() -> Features:
        height = smooth(4) + smooth(12) / 5
        is_outside = np.add.outer(np.arange(96), np.arange(96)) < 24
        bands = {"B2": (0.10, 0.02, 0.04), "B3": (0.07, 0.09, 0.02), "B4": (0.02, 0.02, 0.12), "B8": (0.01, 0.5, -0.2)}
        return {name: np.where(is_outside, -9999, np.where(height < 0.45, water, land + slope * height).round(3))
                for name, (water, land, slope) in bands.items()}
    write(folder / "terrain-00000.tfrecord.gz", (patch() for _ in range(4)))
    (folder / "terrain-mixer.json").write_text(json.dumps({"patchDimensions": [96, 96], "totalPatches": 4}) + "\n")


def write_vectors(folder: Path, chance: np.random.Generator) -> None:
    """Embeddings around four centres. The last nearly repeats the first."""
    topics = [b"cooking", b"football", b"physics", b"weather"]
    labels = np.arange(401) % len(topics)
    vectors = chance.normal(size=(len(topics), 32))[labels] + chance.normal(size=(len(labels), 32))
    vectors[-1] = vectors[0] + 0.05
    write(folder / "vectors.tfrecord.gz",
          ({"topic": [topics[label]], "embedding": vector.round(2)} for label, vector in zip(labels, vectors)))


def main() -> None:
    for writer in (write_arm, write_sums, write_outlines, write_terrain, write_vectors):
        folder = HERE / writer.__name__.removeprefix("write_")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        writer(folder, np.random.default_rng(1))


if __name__ == "__main__":
    main()
