#pragma once

#include "model/formats/stored/assembled_tensors.h"
#include "model/io/survey.h"
#include "proto/onnx_model.pb.h"

namespace tensorscope {

/// Untyped for a number that we do not read.
DType dtypeOfOnnx(int number);

/// Finds the values of a model's tensors: among its own bytes, or in files beside it.
class OnnxValues {
public:
    OnnxValues(const File& model, TensorSetInfo& info, Survey& survey)
        : m_model(std::make_shared<StoredBytes>(model)), m_info(info), m_survey(survey)
    {
    }

    /// Throws Error, about the file at fault.
    ValueSourcePtr of(const onnx::Tensor& tensor, DType dtype);

private:
    StoredBytesPtr externalFile(const std::string& location);

    StoredBytesPtr m_model;
    TensorSetInfo& m_info;
    Survey& m_survey;
    std::map<Path, StoredBytesPtr> m_external;
};

bool isPackedInOnnx(DType dtype);

} // namespace tensorscope
