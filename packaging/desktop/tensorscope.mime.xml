<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tfrecord">
    <comment>TensorFlow records</comment>
    <glob pattern="*.tfrecord"/>
    <glob pattern="*.tfrecords"/>
    <glob pattern="*.tfrec"/>
    <glob pattern="*.tfrecord.gz"/>
    <glob pattern="*.tfrecord-?????-of-?????"/>
  </mime-type>
  <mime-type type="application/x-tensorflow-checkpoint">
    <comment>TensorFlow checkpoint</comment>
    <glob pattern="*ckpt*.index"/>
    <glob pattern="variables.index"/>
    <glob pattern="*.data-?????-of-?????"/>
  </mime-type>
  <mime-type type="application/x-tensorflow-events">
    <comment>TensorFlow event log</comment>
    <glob pattern="events.out.tfevents.*"/>
  </mime-type>
  <mime-type type="application/x-safetensors">
    <comment>Safetensors weights</comment>
    <glob pattern="*.safetensors"/>
  </mime-type>
  <mime-type type="application/x-numpy-array">
    <comment>NumPy array</comment>
    <glob pattern="*.npy"/>
    <magic>
      <match type="string" offset="0" value="\x93NUMPY"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-numpy-archive">
    <comment>NumPy archive</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.npz"/>
  </mime-type>
  <mime-type type="application/x-tensorscope-view">
    <comment>Tensorscope view</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.tsview"/>
  </mime-type>
  <mime-type type="application/x-keras">
    <comment>Keras model</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.keras"/>
  </mime-type>
  <mime-type type="application/x-pytorch">
    <comment>PyTorch checkpoint</comment>
    <glob pattern="*.pt"/>
    <glob pattern="*.pth"/>
    <glob pattern="*.ckpt"/>
  </mime-type>
  <mime-type type="application/x-gguf">
    <comment>GGUF model</comment>
    <glob pattern="*.gguf"/>
  </mime-type>
  <mime-type type="application/x-tflite">
    <comment>TensorFlow Lite model</comment>
    <glob pattern="*.tflite"/>
  </mime-type>
  <mime-type type="application/x-onnx">
    <comment>ONNX model</comment>
    <glob pattern="*.onnx"/>
  </mime-type>
  <mime-type type="application/x-array-record">
    <comment>ArrayRecord records</comment>
    <glob pattern="*.array_record"/>
    <glob pattern="*.array_record-?????-of-?????"/>
    <glob pattern="*.arrayrecord"/>
  </mime-type>
</mime-info>
