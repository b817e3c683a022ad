#!/usr/bin/env python3
"""Writes the samples beside this script again. Needs TensorFlow 2 and Pillow."""
import contextlib
import io
import random
import shutil
import tempfile
from pathlib import Path

import numpy as np
import tensorflow as tf
from PIL import Image, ImageDraw

HERE = Path(__file__).resolve().parent
CLASSES = ["circle", "square", "triangle"]
WIDTH, HEIGHT = 160, 120
Box = list[float]


def draw_scene(chance: random.Random, shapes: int) -> tuple[Image.Image, list[Box], list[int]]:
    """A picture, its boxes as xmin, ymin, xmax, ymax, and their labels from 1."""
    scale = 4  # Drawn large and reduced, for smooth edges.
    picture = Image.new("RGB", (WIDTH * scale, HEIGHT * scale), tuple(chance.randint(205, 250) for _ in range(3)))
    pen = ImageDraw.Draw(picture)
    boxes, labels = [], []
    for _ in range(shapes):
        size = chance.randint(24, 60)
        left, top = chance.randint(2, WIDTH - size - 2), chance.randint(2, HEIGHT - size - 2)
        x0, y0, x1, y1 = (scale * value for value in (left, top, left + size, top + size))
        colour = tuple(chance.randint(20, 200) for _ in range(3))
        label = chance.choices([1, 2, 3], [5, 3, 2])[0]
        if label == 1:
            pen.ellipse((x0, y0, x1, y1), colour)
        elif label == 2:
            pen.rectangle((x0, y0, x1, y1), colour)
        else:
            pen.polygon([(x0, y1), (x1, y1), ((x0 + x1) // 2, y0)], colour)
        boxes.append([left / WIDTH, top / HEIGHT, (left + size) / WIDTH, (top + size) / HEIGHT])
        labels.append(label)
    return picture.resize((WIDTH, HEIGHT), Image.Resampling.LANCZOS), boxes, labels


def feature(values: list[int] | list[float] | list[bytes]) -> tf.train.Feature:
    if isinstance(values[0], bytes):
        return tf.train.Feature(bytes_list=tf.train.BytesList(value=values))
    if isinstance(values[0], float):
        return tf.train.Feature(float_list=tf.train.FloatList(value=values))
    return tf.train.Feature(int64_list=tf.train.Int64List(value=values))


def detection_record(chance: random.Random, name: str, flaw: str | None) -> bytes:
    picture, boxes, labels = draw_scene(chance, chance.choice([1, 2, 2, 3, 3, 4]))
    encoded = io.BytesIO()
    picture.save(encoded, "JPEG", quality=85)
    jpeg = encoded.getvalue()
    texts = [CLASSES[label - 1].encode() for label in labels]
    if flaw == "inverted":
        boxes[0][0], boxes[0][2] = boxes[0][2], boxes[0][0]
    elif flaw == "outside":
        boxes[0][2] = 1.2
    elif flaw == "empty":
        boxes[0][3] = boxes[0][1]
    elif flaw == "uneven":
        labels.append(1)
    elif flaw == "cut":
        jpeg = jpeg[:len(jpeg) * 2 // 3]
    features = {
        "image/encoded": feature([jpeg]),
        "image/filename": feature([f"{name}.jpg".encode()]),
        "image/height": feature([HEIGHT]),
        "image/width": feature([WIDTH]),
        "image/object/class/label": feature(labels),
        "image/object/class/text": feature(texts),
    }
    for index, side in enumerate(["xmin", "ymin", "xmax", "ymax"]):
        features[f"image/object/bbox/{side}"] = feature([box[index] for box in boxes])
    return bytes(tf.train.Example(features=tf.train.Features(feature=features)).SerializeToString(deterministic=True))


def write_shapes(folder: Path) -> None:
    """A detection data set with a few bad records for the Problems tab to find."""
    chance = random.Random(1)
    flaws = {17: "inverted", 58: "outside", 101: "inverted", 133: "cut", 170: "uneven", 204: "empty"}
    folder.mkdir()
    for split, shards in (("train", 4), ("validation", 1)):
        for shard in range(shards):
            with tf.io.TFRecordWriter(str(folder / f"{split}-{shard:05}-of-{shards:05}.tfrecord")) as writer:
                for number in range(shard * 60, shard * 60 + 60):
                    flaw = flaws.get(number) if split == "train" else None
                    writer.write(detection_record(chance, f"{split}_{number:04}", flaw))
    items = [f"item {{\n  id: {index + 1}\n  name: '{name}'\n}}\n" for index, name in enumerate(CLASSES)]
    (folder / "label_map.pbtxt").write_text("".join(items))


def write_run(folder: Path) -> None:
    """A classifier whose learning rate keeps growing, until its unguarded logarithm makes it blow up."""
    chance = random.Random(2)
    scenes = [draw_scene(chance, 1) for _ in range(2048)]
    pictures = np.stack([1 - np.asarray(scene[0].resize((32, 24)), np.float32) / 255 for scene in scenes])
    labels = np.array([scene[2][0] - 1 for scene in scenes])
    batches = iter(tf.data.Dataset.from_tensor_slices((pictures, labels)).repeat().shuffle(2048, seed=3).batch(64))

    tf.keras.utils.set_random_seed(4)
    layers = tf.keras.layers
    model = tf.keras.Sequential([
        layers.Input((24, 32, 3)),
        layers.Conv2D(16, 3, activation="relu", name="conv1"), layers.MaxPool2D(),
        layers.Conv2D(32, 3, activation="relu", name="conv2"), layers.GlobalMaxPool2D(),
        layers.Dense(96, activation="relu", name="hidden"), layers.Dense(3, name="logits"),
    ], name="classifier")
    optimizer = tf.keras.optimizers.Adam(0.002)
    step = tf.Variable(0, dtype=tf.int64)
    checkpoint = tf.train.Checkpoint(model=model, optimizer=optimizer, step=step)
    manager = tf.train.CheckpointManager(checkpoint, str(folder), max_to_keep=None)

    with tempfile.TemporaryDirectory() as logs:
        writer = tf.summary.create_file_writer(logs)
        saves_after_nan = 0
        while saves_after_nan < 2:
            number = int(step.assign_add(1))
            optimizer.learning_rate = 0.002 * 1.035 ** max(0, number - 500)
            inputs, wanted = next(batches)
            with tf.GradientTape() as tape:
                chances = tf.nn.softmax(model(inputs))
                loss = -tf.reduce_mean(tf.reduce_sum(tf.one_hot(wanted, 3) * tf.math.log(chances), axis=1))
            optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))
            with writer.as_default(step=number):
                if number % 5 == 0:
                    log("loss", loss, "scalars")
                    log("accuracy", tf.reduce_mean(tf.cast(tf.argmax(chances, 1) == wanted, tf.float32)), "scalars")
                    log("learning_rate", tf.convert_to_tensor(optimizer.learning_rate), "scalars")
            if number % 100 == 0:
                manager.save()
                saves_after_nan += not np.isfinite(loss)
        writer.close()
        # The writer's own file name has the name of the machine in it.
        shutil.copy(next(Path(logs).iterdir()), folder / "events.out.tfevents.1700000000.sample.1.0.v2")


def log(tag: str, value: tf.Tensor, plugin: str) -> None:
    """What tf.summary.scalar writes, without needing TensorBoard."""
    metadata = tf.compat.v1.SummaryMetadata()
    metadata.plugin_data.plugin_name = plugin
    tf.summary.write(tag, value, metadata=metadata)


def main() -> None:
    for name, write in (("shapes", write_shapes), ("run", write_run)):
        shutil.rmtree(HERE / name, ignore_errors=True)
        with contextlib.chdir(HERE):
            write(Path(name))


if __name__ == "__main__":
    main()
