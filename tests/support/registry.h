#pragma once

#include "tests/support/files.h"

#include <QTest>

namespace tensorscope::test {

bool registerTest(const char* file, QObject* (*create)());

} // namespace tensorscope::test

/// Lets the program run this class when it is given the name of its file.
#define TENSORSCOPE_TEST(Class)                                                                                        \
    [[maybe_unused]] static const bool isRegistered##Class =                                                           \
        tensorscope::test::registerTest(__FILE__, []() -> QObject* { return new Class; });

/// Compares as text, which shows both sides whatever their types.
#define COMPARE(actual, expected) QCOMPARE(tensorscope::test::asText(actual), tensorscope::test::asText(expected))

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString searchedText = tensorscope::test::asText(text);                                                  \
        QVERIFY2(searchedText.contains(tensorscope::test::asText(part)), qPrintable(searchedText.left(2000)));         \
    } while (false)
