<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.example.tensorscope</id>
  <name>Tensorscope</name>
  <summary>Browse TFRecords, checkpoints and tf.data snapshots</summary>
  <developer_name>Tensorscope developers</developer_name>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Tensorscope opens the files that TensorFlow writes, without TensorFlow or Python: TFRecord data sets,
      checkpoints, event logs and tf.data snapshots. It also opens ArrayRecord data sets, and Keras, PyTorch,
      safetensors, GGUF, Orbax, TFLite and ONNX models.
    </p>
    <ul>
      <li>Browse and filter records, pictures and tensors</li>
      <li>Plot distributions, heatmaps and training curves</li>
      <li>Find damaged files and faulty values</li>
      <li>Compare two data sets or checkpoints</li>
      <li>Export a selection as CSV, JSON Lines, NumPy, TFRecord or safetensors</li>
    </ul>
  </description>
  <launchable type="desktop-id">tensorscope.desktop</launchable>
  <provides>
    <binary>tensorscope</binary>
    <binary>tscope</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2027-01-02"/>
  </releases>
</component>
