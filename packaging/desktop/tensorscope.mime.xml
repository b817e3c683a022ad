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
</mime-info>
