#include "model/formats/id_names/piece_model.h"

#include "model/formats/id_names/token_rewrites.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "proto/piece_model.pb.h"
#include <re2/re2.h>

namespace tensorscope {
namespace {

using PieceModel = pieces::Model;

TokenRules rulesForSpaces(const PieceModel::Normalising& normalising)
{
    using token_rewrites::spaceMark;
    TokenRules rules{.opening = normalising.drops_extra_spaces() ? TokenRules::Opening::AllBeforeAnyText
                                                                 : TokenRules::Opening::FirstThatIsNotSilent,
                     .badBytes = TokenRules::BadBytes::Byte};
    if (normalising.adds_first_space() || normalising.drops_extra_spaces()) {
        rules.rewrites.emplace_back([](std::string& token, TokenRules::Position position) {
            if (position.isFirst && token.starts_with(spaceMark))
                token.erase(0, spaceMark.size());
        });
    }
    rules.rewrites.push_back(token_rewrites::replacing(std::string(spaceMark), " "));
    return rules;
}

} // namespace

bool startsAsPieceModel(std::string_view head)
{
    // A piece with its text, and the tag of its score.
    static const RE2 firstPiece(R"((?s)^\x0a[\x03-\x7f]\x0a[\x01-\x7f].{1,127}\x15)", RE2::Latin1);
    return RE2::PartialMatch(head, firstPiece);
}

TokenRules readPieceModel(const File& file, IdNames& ids, const Progress& progress)
{
    if (file.size() > 256 * MiB)
        throw Error(about(file.path()), "is past the limit of 256 MiB for a vocabulary.");
    PieceModel model;
    // Its settings follow the pieces, so a file that is cut between two of those parses too.
    if (!parseMessage(file.readAll(progress).view(), model) || !model.has_normalising())
        throw Error(about(file.path()), "is a SentencePiece model that is cut short or damaged.");

    TokenRules rules = rulesForSpaces(model.normalising());
    for (const PieceModel::Piece& piece : model.pieces()) {
        const std::int64_t id = std::ssize(ids.names);
        ids.names.emplace(id, piece.text());
        const std::optional<char> byte = byteOfToken(piece.text());
        if (piece.kind() == PieceModel::Piece::CONTROL)
            rules.fixedTexts[id] = "";
        else if (piece.kind() == PieceModel::Piece::UNKNOWN)
            rules.fixedTexts[id] = model.training().text_of_unknown().substr(0, 256);
        else if (piece.kind() == PieceModel::Piece::BYTE && byte)
            rules.fixedTexts[id] = std::string(1, *byte);
    }
    if (!model.denormalising().rules().empty())
        ids.warning = fmt::format("{}: its rules of denormalisation are not applied.", file.path().string());
    return rules;
}

} // namespace tensorscope
