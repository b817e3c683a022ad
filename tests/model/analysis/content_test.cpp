#include "model/analysis/content/annotations.h"
#include "model/analysis/content/picture_trial.h"
#include "model/analysis/content/raster.h"
#include "model/analysis/relations/components.h"
#include "model/items/scene.h"
#include "tests/support/files.h"
#include "tests/support/pictures.h"
#include "tests/support/registry.h"

namespace tensorscope::test {

/// The guesses at what a value is, from both sides, and the figures behind its pictures.
class ContentTest : public QObject {
    Q_OBJECT

    static Array zeros(DType dtype, const Shape& shape)
    {
        Buffer items;
        items.append(std::string(itemCount(shape) * widthOf(dtype), '\0'));
        return Array::owning(dtype, shape, std::move(items));
    }

    static std::string sidesOf(DType dtype, const Shape& shape, const ColumnHint& hint = {})
    {
        const std::optional<Raster> raster = Raster::of(zeros(dtype, shape), &hint);
        return raster ? fmt::format("{} {} {}", raster->height, raster->width, raster->channels) : "none";
    }

    static Scene sceneOf(const std::string& column, const QImage& image, const char* format = "PNG")
    {
        return Scene::ofCell(column, Array::ofStrings({encodedAs(image, format)}, {1}), {}, {});
    }

    Scratch m_scratch;
    Progress m_progress;

private Q_SLOTS:
    void onlyPicturesAreRasters()
    {
        COMPARE(sidesOf(DType::UInt8, {28, 30}), "28 30 1");
        COMPARE(sidesOf(DType::UInt16, {64, 60, 13}), "64 60 13");
        COMPARE(sidesOf(DType::Float32, {3, 32, 40}), "32 40 3");
        COMPARE(sidesOf(DType::UInt8, {9, 20, 30, 3}), "20 30 3");
        COMPARE(sidesOf(DType::Float32, {600}, {.shape = Shape{20, 30}, .isRaster = true}), "20 30 1");
        COMPARE(sidesOf(DType::Float32, {100, 80}), "none");
        COMPARE(sidesOf(DType::Float32, {50, 4, 4}, {.isSequence = true}), "none");
        COMPARE(sidesOf(DType::UInt8, {50, 7}, {.isSequence = true}), "none");
        COMPARE(sidesOf(DType::Float32, {40, 40, 768}), "none");
    }

    void aMixerGivesTheShapeWithItsKernelAndItsDepth()
    {
        const auto shapeFor = [this](const std::string& mixer, std::size_t values) {
            m_scratch.write("ee/a-mixer.json", mixer);
            const IndexedRecordsPtr records =
                openRecords(m_scratch.write("ee/a-0.tfrecord", framed({example({{"B1", Floats(values)}})})));
            return shapeText(records->info().hints.at("B1").shape.value_or(Shape()));
        };
        COMPARE(shapeFor(R"({"patchDimensions": [8, 4]})", 32), "[4, 8]");
        COMPARE(shapeFor(R"({"patchDimensions": [8, 4]})", 96), "[4, 8, 3]");
        COMPARE(shapeFor(R"({"patchDimensions": [8, 4], "kernelSize": [4, 2]})", 72), "[6, 12]");
        COMPARE(shapeFor(R"({"patchDimensions": [8, 8]})", 144), "[12, 12]");
        COMPARE(shapeFor(R"({"patchDimensions": [8, 8]})", 70), "[]");
    }

    void onlyCustomaryValuesAreNoData()
    {
        QVERIFY(guessNoData(Floats{1, -9999, NAN}) == -9999);
        QVERIFY(!guessNoData(Floats{0, -1, -40}));
        QVERIFY(!guessNoData(Floats{-9999, -10'500}));
    }

    void masksGoByWholeWordsAndFewExactValues()
    {
        QVERIFY(isNamedAsMask("segmentation_mask") && isNamedAsMask("image/label"));
        QVERIFY(!isNamedAsMask("masked_image") && !isNamedAsMask("segment_photo"));
        const QImage mask = maskWith({32, 32}, {0, 0, 8, 8}, 3);
        COMPARE(sceneOf("mask", mask).legend.size(), 1U);
        QVERIFY(sceneOf("photo", mask).legend.empty());
        VERIFY_CONTAINS(sceneOf("mask", mask, "JPEG").misfits.join(' '), "is a JPEG");

        QImage paletted(16, 16, QImage::Format_Indexed8);
        paletted.setColorTable(QList<QRgb>(256, qRgb(200, 0, 0)));
        paletted.fill(21);
        QVERIFY(sceneOf("mask", paletted).legend.contains(21));
        std::iota(paletted.bits(), paletted.bits() + 256, 0);
        VERIFY_CONTAINS(sceneOf("mask", paletted).misfits.join(' '), "too many for classes");
    }

    void depthsOfSixteenBitsAreStretched()
    {
        QImage depths(10, 10, QImage::Format_Grayscale16);
        auto* pixels = reinterpret_cast<std::uint16_t*>(depths.bits());
        std::iota(pixels, pixels + 100, 500);
        const Scene scene = sceneOf("depth", depths);
        COMPARE(scene.picture.image.pixel(9, 9), qRgb(255, 255, 255));
        COMPARE(scene.readOut({3, 1}), "x 3, y 1  ·  depth 513");
    }

    void keypointsComeInPairsTriplesOrColumns()
    {
        const auto read = [](const Floats& values) {
            const Array cell{valuesOf<float>(DType::Float32, values), Layout::list(values.size())};
            return readKeypoints({"keypoints"}, [&cell](std::string_view) { return cell; });
        };
        COMPARE(read({10, 20, 2, 30, 40, 1, 0, 0, 0}).points.size(), 2U);
        QVERIFY(read({10, 20, 2, 30, 40, 1}).points[1].isHidden);
        COMPARE(read({10, 20, 30, 40, 50, 60}).points.size(), 3U);
        COMPARE(read({10, 20, 0.9F, 30, 40, 0.4F}).points.size(), 2U);
        QVERIFY(!read({0.1F, 0.9F, 0.2F, 0.3F, 0.5F, 2.5F, 0.4F, 0.4F}).areInPixels);
        QVERIFY(!read({1, 2, 3, 4, 5}).misfit.empty());
    }

    void aJpegIsBlankOnlyInFullDetail()
    {
        QImage image = filledWith({64, 64}, qRgb(0, 0, 0));
        QVERIFY(tryPicture(encodedAs(image, "JPEG")).blankLevel == 0);
        for (int pixel = 0; pixel < 64 * 64; ++pixel) // Every block has the same mean.
            image.setPixel(pixel % 64, pixel / 64, pixel % 8 < 4 ? qRgb(0, 0, 0) : qRgb(255, 255, 255));
        QVERIFY(!tryPicture(encodedAs(image, "JPEG")).blankLevel);
    }

    void componentsAreThePlantedDirections()
    {
        // Every sign pattern comes once, so the three spreads are exactly uncorrelated. All lie far from zero.
        Strings payloads = {example({{"v", Floats(3)}}), example({{"v", Floats(70, NAN)}})};
        for (int signs = 0; signs < 8; ++signs) {
            const auto spread = [signs](int bit, float size) { return (signs >> bit & 1) != 0 ? size : -size; };
            Floats vector(70, 1e6);
            vector[3] += spread(0, 3);
            vector[68] += spread(0, 4);
            vector[20] += spread(1, 4);
            vector[0] += spread(2, 3);
            payloads.push_back(example({{"v", vector}}));
        }
        const IndexedRecordsPtr records = openRecords(m_scratch.write("v.tfrecord", framed(payloads)));
        const Components found = principalComponents(*records, "v", false, m_progress);
        const auto isNear = [](double a, double b) { return std::abs(a - b) < 1e-6; };
        QVERIFY(isNear(found.directions[0][3], 0.6) && isNear(found.directions[0][68], 0.8) &&
                isNear(found.directions[1][20], 1));
        QVERIFY(isNear(found.shares[0], 0.5) && isNear(found.shares[1], 0.32));
        COMPARE(found.leftOut, 2U);
    }
};

TENSORSCOPE_TEST(ContentTest)

} // namespace tensorscope::test

#include "content_test.moc"
