#include "app/cli/run.h"

int main(int argc, char** argv)
{
    return tensorscope::cli::run(argc, argv);
}
