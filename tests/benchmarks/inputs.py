"""Large inputs, written with TensorFlow. Each is made once and kept."""
import gzip
import io
import shutil
import zlib
from pathlib import Path

import numpy as np
import tensorflow as tf
from PIL import Image
from tensorboard.plugins.hparams import api as hparams

FLOATS = [f"dense_{i}" for i in range(20)]
IDS = [f"id_{i}" for i in range(12)]
STRINGS = [f"category_{i}" for i in range(8)]
MAKERS = {}


def maker(function):
    MAKERS[function.__name__] = function
    return function


def path_of(folder, name):
    """The input's path, made first if it is not there."""
    path = folder / name
    done = folder / f".{name}.done"
    if not done.exists():
        print(f"writing {name}", flush=True)
        MAKERS[name](path)
        done.touch()
    return path


def write_examples(path, rows):
    with tf.io.TFRecordWriter(str(path)) as writer:
        for row in rows:
            example = tf.train.Example()
            for name, values in row.items():
                kind = {float: "float_list", int: "int64_list", bytes: "bytes_list"}[type(values[0])]
                getattr(example.features.feature[name], kind).value.extend(values)
            writer.write(example.SerializeToString())


@maker
def table(path):
    """500,000 records of 40 scalar features; every fourth feature is missing in a tenth of them."""
    chance = np.random.default_rng(1)
    count = 500_000
    columns = {name: chance.normal(i, 1 + i % 3, count) for i, name in enumerate(FLOATS)}
    columns |= {name: chance.integers(0, 10 ** (1 + i % 7), count) for i, name in enumerate(IDS)}
    columns |= {name: np.char.add(b"v", (chance.zipf(1.3, count) % 10 ** (1 + i % 4)).astype("S"))
                for i, name in enumerate(STRINGS)}
    lists = {name: values.tolist() for name, values in columns.items()}
    for name in list(lists)[3::4]:
        for row in np.flatnonzero(chance.random(count) < 0.1):
            lists[name][row] = None
    write_examples(path, ({name: [values[row]] for name, values in lists.items() if values[row] is not None}
                          for row in range(count)))


@maker
def tables(path):
    """4 GB in ten shards, each a link to the table."""
    path.mkdir()
    for shard in range(10):
        (path / f"table-{shard:05}-of-00010").hardlink_to(path_of(path.parent, "table"))


@maker
def table_gzip(path):
    with open(path_of(path.parent, "table"), "rb") as plain, gzip.open(path, "wb", 6) as packed:
        shutil.copyfileobj(plain, packed)


@maker
def table_zlib(path):
    path.write_bytes(zlib.compress(path_of(path.parent, "table").read_bytes(), 1))


@maker
def table_snappy(path):
    records = tf.data.TFRecordDataset(str(path_of(path.parent, "table")))
    tf.data.experimental.TFRecordWriter(str(path), "SNAPPY").write(records)


@maker
def pictures(path):
    """10,000 JPEGs of about 90 kB, with a box each."""
    chance = np.random.default_rng(2)
    jpegs = []
    for _ in range(100):
        encoded = io.BytesIO()
        noise = Image.fromarray(chance.integers(0, 255, (130, 170, 3), np.uint8))
        noise.resize((500, 375), Image.Resampling.BICUBIC).save(encoded, "JPEG", quality=88)
        jpegs.append(encoded.getvalue())
    box = {f"image/object/bbox/{side}": [value] for side, value in
           (("xmin", 0.1), ("ymin", 0.2), ("xmax", 0.7), ("ymax", 0.9))}
    write_examples(path, ({"image/encoded": [jpegs[row % 100]], "id": [row]} | box for row in range(10_000)))


@maker
def tokens(path):
    chance = np.random.default_rng(3)
    write_examples(path, ({"tokens": (chance.zipf(1.1, chance.integers(256, 2049)) % 50_000).tolist()}
                          for _ in range(100_000)))


@maker
def episodes(path):
    """20 episodes of 1,000 steps, with two cameras of 256 by 256 pixels."""
    chance = np.random.default_rng(8)
    frames = []
    for _ in range(50):
        encoded = io.BytesIO()
        noise = Image.fromarray(chance.integers(0, 255, (32, 32, 3), np.uint8))
        noise.resize((256, 256), Image.Resampling.BICUBIC).save(encoded, "JPEG")
        frames.append(encoded.getvalue())
    write_examples(path, ({"steps/image": frames * 20, "steps/wrist": frames[::-1] * 20, "steps/say": [b"go"] * 1000,
                           "steps/action": chance.normal(size=7000).tolist(),
                           "steps/state": chance.normal(size=14_000).tolist(),
                           "steps/reward": chance.normal(size=1000).tolist()} for _ in range(20)))


@maker
def embeddings(path):
    chance = np.random.default_rng(9)
    write_examples(path, ({"embedding": (chance.normal(size=512) + row % 7).tolist(), "label": [row % 7]}
                          for row in range(100_000)))


@maker
def sequences(path):
    chance = np.random.default_rng(4)
    with tf.io.TFRecordWriter(str(path)) as writer:
        for row in range(20_000):
            example = tf.train.SequenceExample()
            example.context.feature["label"].int64_list.value.append(row % 10)
            for frame in chance.normal(size=(chance.integers(20, 100), 32)).tolist():
                example.feature_lists.feature_list["frames"].feature.add().float_list.value.extend(frame)
            writer.write(example.SerializeToString())


@maker
def snapshot(path):
    def element(i):
        return {"id": i, "vector": tf.random.stateless_normal([256], [i, 0])}

    tf.data.Dataset.range(200_000).map(element).save(str(path))


@maker
def events(path):
    path.mkdir(exist_ok=True)
    with tf.io.TFRecordWriter(str(path / "events.out.tfevents.1.benchmark")) as writer:
        for step in range(500_000):
            event = tf.compat.v1.Event(wall_time=step + 1, step=step // 5)
            event.summary.value.add(tag=f"metric_{step % 5}", simple_value=1 / (step + 1))
            writer.write(event.SerializeToString())


@maker
def long_log(path):
    """A million numbers in two runs, with a histogram and a picture every thousand steps."""
    chance = np.random.default_rng(7)
    for run in range(2):
        writer = tf.summary.create_file_writer(str(path / f"run_{run}"))
        with writer.as_default():
            hparams.hparams({"learning_rate": 10.0 ** -run})
            for step in range(0, 500_000, 1000):
                tf.summary.histogram("weights", chance.normal(size=1000) * (1 + step / 1e5), step)
                tf.summary.image("samples", chance.random((1, 64, 64, 3)), step)
        writer.close()
        with tf.io.TFRecordWriter(str(path / f"run_{run}" / "events.out.tfevents.1.benchmark")) as writer:
            for step, noise in enumerate(chance.normal(size=500_000)):
                event = tf.compat.v1.Event(wall_time=step + 1, step=step)
                event.summary.value.add(tag="loss", simple_value=10 / (1 + step / 1e4) + noise / 5)
                writer.write(event.SerializeToString())


def write_transformer(prefix, noise):
    """About 1.1 GB: float32 embeddings and attention, bfloat16 feed-forward layers."""
    chance, change = np.random.default_rng(5), np.random.default_rng(6)
    tensors = {}

    def add(name, shape, dtype=tf.float32, mean=0.0):
        values = chance.standard_normal(shape, np.float32) * 0.02 + mean
        if noise:
            values += change.standard_normal(shape, np.float32) * noise
        tensors[name] = tf.cast(values, dtype)

    add("embedding", (50_000, 1024))
    for layer in range(27):
        for part in ("query", "key", "value", "output"):
            add(f"layer_{layer}/{part}/kernel", (1024, 1024))
            add(f"layer_{layer}/{part}/bias", (1024,))
        add(f"layer_{layer}/up/kernel", (1024, 4096), tf.bfloat16)
        add(f"layer_{layer}/down/kernel", (4096, 1024), tf.bfloat16)
        add(f"layer_{layer}/norm/scale", (1024,), mean=1.0)
    tf.raw_ops.SaveV2(prefix=str(prefix), tensor_names=list(tensors), shape_and_slices=[""] * len(tensors),
                      tensors=list(tensors.values()))


@maker
def model_a(path):
    write_transformer(path, 0)


@maker
def model_b(path):
    write_transformer(path, 0.001)


@maker
def convolution(path):
    tf.raw_ops.SaveV2(prefix=str(path), tensor_names=["patches/kernel"], shape_and_slices=[""],
                      tensors=[tf.random.stateless_normal([16, 16, 3, 1024], [1, 2])])


@maker
def many_tensors(path):
    names = [f"block_{i // 1000}/unit_{i // 10 % 100}/weight_{i % 10}" for i in range(100_000)]
    tf.raw_ops.SaveV2(prefix=str(path), tensor_names=names, shape_and_slices=[""] * len(names),
                      tensors=[tf.random.stateless_normal([8, 8], [1, 2])] * len(names))


@maker
def journal(path):
    """A real dispatcher's updates, many times over."""
    updates = Path(__file__).parents[1] / "fixtures/data/dispatcher/tf_data_dispatcher_journal/journal_0"
    (path / updates.parent.name).mkdir(parents=True)
    (path / updates.parent.name / updates.name).write_bytes(updates.read_bytes() * 50_000)


@maker
def tfds(path):
    path.mkdir()
    (path / "dataset_info.json").write_text('{"splits": [{"name": "train", "shardLengths": ["500000"]}]}')
    (path / "table-train.tfrecord-00000-of-00001").hardlink_to(path_of(path.parent, "table"))


@maker
def saves(path):
    path.mkdir()
    for number, name in enumerate(("model_a", "model_b"), 1):
        for part in path.parent.glob(path_of(path.parent, name).name + ".*"):
            (path / f"ckpt-{number}{part.suffix}").hardlink_to(part)
