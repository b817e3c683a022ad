#pragma once

#include "model/analysis/content/token_runs.h"

#include <QString>

namespace tensorscope {

/// One list of token ids as it is drawn: in runs, each with its look and what is said of it under the pointer.
struct TokenPage {
    struct Request {
        std::shared_ptr<const Record> record;
        std::string column;
        std::string alongside;                     ///< The list that colours the tokens. It may be empty.
        std::shared_ptr<const IdNames> vocabulary; ///< So may this.
        std::string filter;
        bool foldsPadding = true;
    };

    struct Look {
        std::size_t colour = 0;
        bool isDim = false;
        bool isFound = false;
    };

    Request request;
    TokenReading reading;
    std::vector<double> alongside;
    std::vector<Look> looks;            ///< Of each run.
    std::vector<double> colouredValues; ///< Those of `alongside` that have a colour each, in the order of the colours.
    QString summary;

    static TokenPage of(Request request);
    QString textOf(std::size_t run) const;
    QString describe(std::size_t run) const;
};

} // namespace tensorscope
