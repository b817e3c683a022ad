#include "model/loader/tensors/shaped_tensors.h"

#include "model/query/tensor_selection.h"
#include "model/view/view_fields.h"

namespace tensorscope {

ShapedTensors ShapedTensors::of(const TensorSetPtr& stored, const View& view, Progress& progress)
{
    const View shaping = partOf(view, {ViewPart::Shaping});
    const std::vector<TensorId> ids = chooseTensors(*stored, shaping, progress);
    const TensorSetPtr shaped = shaping == View() ? stored : shapeTensors(stored, ids, shaping);
    return {stored, shaped, ids, shaped->info().allTensors()};
}

} // namespace tensorscope
