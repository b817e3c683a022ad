"""The best TensorFlow, NumPy and Arrow scripts that we know for each job. They are given the schema."""
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv
import tensorflow as tf
from inputs import FLOATS, IDS, STRINGS

# Defaults that no record holds mark what is missing, which is quicker than sparse tensors.
TABLE = ({name: tf.io.FixedLenFeature([], tf.float32, np.nan) for name in FLOATS}
         | {name: tf.io.FixedLenFeature([], tf.int64, -1) for name in IDS}
         | {name: tf.io.FixedLenFeature([], tf.string, "") for name in STRINGS})
TOKENS = {"tokens": tf.io.RaggedFeature(tf.int64)}


def in_threads(function, items):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


def records(path, compression="", batch=4096):
    return tf.data.TFRecordDataset(str(path), compression, buffer_size=1 << 20).batch(batch)


def parsed(path, spec, compression=""):
    batches = records(path, compression).map(lambda batch: tf.io.parse_example(batch, spec), tf.data.AUTOTUNE)
    return batches.prefetch(tf.data.AUTOTUNE)


def verify(path, batch=4096):
    return int(records(path, batch=batch).reduce(0, lambda count, each: count + tf.size(each)))


def figures(values):
    if values.dtype == object:
        return {"distinct": len(pa.compute.value_counts(pa.array(values, pa.binary())))}
    np.histogram(values, 64)
    if values.dtype.kind == "i":
        pa.compute.value_counts(pa.array(values))
    return {"mean": float(values.mean(dtype=np.float64)), "std": float(values.std(dtype=np.float64))}


def present(values):
    return ~np.isnan(values) if values.dtype.kind == "f" else values != (-1 if values.dtype.kind == "i" else b"")


def table_statistics(path, compression=""):
    batches = list(parsed(path, TABLE, compression).as_numpy_iterator())

    def column(name):
        values = np.concatenate([batch[name] for batch in batches])
        return name, figures(values[present(values)])

    return dict(in_threads(column, TABLE))


def token_statistics(path):
    return {"tokens": figures(np.concatenate([batch["tokens"].flat_values for batch in parsed(path, TOKENS)]))}


def count_where(path):
    spec = {name: TABLE[name] for name in ("id_0", "dense_1")}
    return sum(int(np.count_nonzero((batch["id_0"] == 3) & (batch["dense_1"] > 1.5)))
               for batch in parsed(path, spec).as_numpy_iterator())


def export_csv(path, output):
    writer = None
    for batch in parsed(path, TABLE).as_numpy_iterator():
        table = pa.table({name: pa.array(values, pa.string() if name in STRINGS else None, mask=~present(values))
                          for name, values in batch.items()})
        writer = writer or pa.csv.CSVWriter(str(output), table.schema)
        writer.write_table(table)
    writer.close()


def load(prefix, name, dtype):
    (tensor,) = tf.raw_ops.RestoreV2(prefix=str(prefix), tensor_names=[name], shape_and_slices=[""], dtypes=[dtype])
    return tf.cast(tensor, tf.float32).numpy().ravel()


def tensors_of(prefix):
    return tf.train.load_checkpoint(str(prefix)).get_variable_to_dtype_map().items()


def tensor_statistics(prefix):
    return dict(in_threads(lambda entry: (entry[0], figures(load(prefix, *entry))), tensors_of(prefix)))


def diff(prefix_a, prefix_b):
    def compare(entry):
        a, b = load(prefix_a, *entry), load(prefix_b, *entry)
        change = a - b
        length = np.linalg.norm(a)
        return entry[0], {"max_abs_diff": float(np.abs(change).max()),
                          "relative_l2": float(np.linalg.norm(change) / length),
                          "cosine": float(a @ b / length / np.linalg.norm(b))}

    return dict(in_threads(compare, tensors_of(prefix_a)))
