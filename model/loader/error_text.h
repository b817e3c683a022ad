#pragma once

#include "model/io/error.h"

#include <QString>

namespace tensorscope {

/// An error with its remedy in terms of the window's controls, as text that is safe to show.
QString errorText(const Error& error);

} // namespace tensorscope
