#include "model/io/module.h"

#include "model/io/error.h"
#include "model/io/process.h"

#include <dlfcn.h>

namespace tensorscope {

Path moduleFolder()
{
    return programFolder() / TENSORSCOPE_MODULES;
}

const void* loadModuleTable(std::string_view name)
{
    const Path path = moduleFolder() / fmt::format("{}.so", name);
    void* const library = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* const entry = library ? ::dlsym(library, "tensorscopeModuleTable") : nullptr;
    if (!entry)
        throw Error("The part of Tensorscope for {} cannot be loaded: {}. Install it again.", name, ::dlerror());
    return reinterpret_cast<const void* (*)()>(entry)();
}

} // namespace tensorscope
