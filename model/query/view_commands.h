#pragma once

#include "model/view/view_arguments.h"

namespace tensorscope {

/// The parts of a view that a command of tscope has options for.
ViewParts partsTakenBy(std::string_view command);
/// Those of them that make a difference to this view: the rules of checks matter only where something is checked.
ViewParts partsUsedBy(std::string_view command, const View& view);

/// The command that does to `view` what its name says.
CommandLine commandFor(std::string_view command, const View& view);
/// The one that makes the view's comparison.
std::string diffCommand(const View& view);
/// `diff`, or another that takes two sides as that does.
CommandLine comparingCommand(std::string_view name, const View& view);
std::string reportCommand(const View& view, const Path& output);

} // namespace tensorscope
