#include "tests/support/driver.h"
#include "tests/support/pictures.h"
#include "tests/support/registry.h"
#include "views/pictures/picture_view.h"

namespace tensorscope::test {

/// Layers over pictures, and numbers as pictures, through the widgets.
class PicturesWindowTest : public QObject {
    Q_OBJECT

    static constexpr QSize size{80, 40};
    static constexpr QRgb ground = 0xff404040;

    static Path writeAnnotated(const Scratch& scratch, const std::string& maskName = "image/segmentation/class/encoded",
                               QSize maskSize = size)
    {
        scratch.write("label_map.pbtxt", "item { id: 2 name: '<i>dog' }");
        return scratch.write(
            "a.tfrecord",
            framed({example({{"image/encoded", Strings{encodedAs(filledWith(size, ground))}},
                             {maskName, Strings{encodedAs(maskWith(maskSize, {0, 0, 20, 20}, 2))}},
                             {"image/object/mask", Strings{encodedAs(maskWith(size, {30, 0, 10, 10}, 1)),
                                                           encodedAs(maskWith(size, {30, 20, 10, 10}, 255))}},
                             {"image/object/keypoint/x", Floats{60.5, 70.5}},
                             {"image/object/keypoint/y", Floats{10.5, 10.5}},
                             {"image/object/keypoint/visibility", Integers{2, 0}}})}));
    }

    /// B4 rises to the right and B3 downwards. The first pixel has no data, and the last is a glint.
    static Path writePatch(const Scratch& scratch)
    {
        Floats across;
        Floats down;
        for (int y = 0; y < 20; ++y) {
            for (int x = 0; x < 40; ++x) {
                across.push_back(static_cast<float>(x) / 128);
                down.push_back(static_cast<float>(y) / 128);
            }
        }
        std::fill_n(across.begin(), 80, -9999);
        across.back() = 50;
        scratch.write("p-mixer.json", R"({"patchDimensions": [40, 20]})");
        return scratch.write("p-00000.tfrecord",
                             framed({example({{"B2", Floats(800, 0)}, {"B3", down}, {"B4", across}, {"B8", down}}),
                                     example({{"B2", Floats(799, 0)}, {"B3", down}, {"B4", across}})}));
    }

    static PictureView& viewer(Driver& user) { return user.get<PictureView>("Viewed picture"); }

    static QPointF placeOfPixel(Driver& user, QPoint pixel)
    {
        return viewer(user).placeOfPicture().topLeft() +
               (QPointF(pixel) + QPointF(0.5, 0.5)) * viewer(user).magnification();
    }

    static QRgb drawnAt(Driver& user, QPoint pixel)
    {
        return viewer(user).grab().toImage().pixel(placeOfPixel(user, pixel).toPoint());
    }

    static QString readOutAt(Driver& user, QPoint pixel)
    {
        user.hover(viewer(user), placeOfPixel(user, pixel));
        return user.text("Pixel");
    }

    static QImage firstTile(Driver& user)
    {
        user.text("Gallery");
        return user.get<QTableView>("Gallery").model()->index(0, 0).data(PictureRole).value<QImage>();
    }

private Q_SLOTS:
    void eachLayerHasItsSwitchAndTheViewKeepsThem()
    {
        const Scratch scratch;
        const Restarted restarted{scratch / "memory"};
        const Path data = writeAnnotated(scratch);
        {
            Driver user(restarted);
            user.open(data, {.view = "viewer"});
            VERIFY_CONTAINS(user.text("Legend"), "&lt;i&gt;dog&nbsp;(2)");
            COMPARE(drawnAt(user, {70, 10}), ground); // That keypoint was never placed.
            user.get<QSlider>("Opacity").setValue(100);
            user.settle();
            COMPARE(drawnAt(user, {5, 5}), colourOfClass(2).rgb());
            for (const auto& [layer, pixel] : {std::pair("Instances", QPoint(30, 25)), {"Keypoints", {60, 10}}}) {
                QVERIFY(drawnAt(user, pixel) != ground);
                user.press(layer);
                COMPARE(drawnAt(user, pixel), ground);
            }
        }
        Driver user(restarted);
        user.open(data, {.view = "gallery"});
        const QImage tile = firstTile(user);
        COMPARE(tile.pixel(tile.width() / 16, tile.height() / 8), colourOfClass(2).rgb());
        COMPARE(tile.pixel(tile.width() * 61 / 160, tile.height() * 25 / 40), ground);
        user.press("Classes");
        COMPARE(firstTile(user).pixel(tile.width() / 16, tile.height() / 8), ground);
    }

    void zoomKeepsThePixelUnderThePointer()
    {
        const Scratch scratch;
        Driver user(writeAnnotated(scratch), {.view = "viewer"});
        COMPARE(readOutAt(user, {19, 19}), "x 19, y 19  ·  RGB 64, 64, 64  ·  class <i>dog (2)");
        COMPARE(readOutAt(user, {35, 25}), "x 35, y 25  ·  RGB 64, 64, 64  ·  class 0  ·  object 2");
        const double before = viewer(user).magnification();
        const QPointF place = placeOfPixel(user, {35, 22});
        QWheelEvent wheel(place, place, {}, {0, 600}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&viewer(user), &wheel);
        QVERIFY(viewer(user).magnification() > 3 * before);
        VERIFY_CONTAINS(user.text("Pixel"), "x 35, y 22");
        user.pressKey("Viewer", Qt::Key_0);
        COMPARE(viewer(user).magnification(), before);

        user.choose("Viewed column", "segmentation");
        COMPARE(drawnAt(user, {5, 5}), colourOfClass(2).rgb());
    }

    void aMaskUnderAnyNameIsChosenByHand()
    {
        const Scratch scratch;
        Driver user(writeAnnotated(scratch, "truth"), {.view = "viewer"});
        COMPARE(drawnAt(user, {5, 5}), ground);
        user.press("Layers…");
        user.choose("Class mask", "truth");
        user.press("OK");
        QVERIFY(drawnAt(user, {5, 5}) != ground);
    }

    void aMaskOfAnotherShapeIsLeftOutWithTheReason()
    {
        const Scratch scratch;
        Driver user(writeAnnotated(scratch, "mask", {40, 80}), {.view = "viewer"});
        COMPARE(drawnAt(user, {5, 2}), ground);
        VERIFY_CONTAINS(user.text("Picture remarks"), "mask is 40 × 80, which does not fit a picture of 80 × 40");
    }

    void bandsAreColoursDespiteAGlintAndNoData()
    {
        const Scratch scratch;
        Driver user(writePatch(scratch), {.view = "viewer"});
        VERIFY_CONTAINS(user.text("Picture caption"), "B4, B3, B2, 40 × 20");
        VERIFY_CONTAINS(user.text("Picture caption"), "No data: -9999");
        QVERIFY(std::abs(qRed(drawnAt(user, {20, 19})) - 130) < 8);
        COMPARE(qGreen(drawnAt(user, {20, 19})), 255);
        COMPARE(qAlpha(viewer(user).scene().picture.image.pixel(0, 0)), 0);
        VERIFY_CONTAINS(readOutAt(user, {39, 19}), "B4 50");

        user.choose("Stretch", "by hand");
        user.enter("Range", "0:1");
        COMPARE(qRed(drawnAt(user, {32, 10})), 64);
        user.enter("No data", "none");
        COMPARE(qAlpha(viewer(user).scene().picture.image.pixel(0, 0)), 255);
        user.choose("Blue", "B4");
        COMPARE(qBlue(drawnAt(user, {32, 10})), 64);
        user.choose("Viewed column", "B2");
        user.pressKey("Viewer", Qt::Key_Right);
        COMPARE(viewer(user).accessibleDescription(), "its 799 values do not fill [20, 40]");
    }

    void viewAsOffersSixteenBits()
    {
        const Scratch scratch;
        std::string depths;
        for (std::uint16_t pixel = 0; pixel < 6 * 5; ++pixel)
            depths += bytesOf<std::uint16_t>(1000 + 100 * pixel);
        Driver user(scratch.write(
            "a.tfrecord",
            framed({example({{"a_raw", Strings{depths}}, {"height", Integers{5}}, {"width", Integers{6}}})})));
        user.rightClick("Records", "60 B", 1, {"View As", "uint16[height,width,1]"});
        user.showTab("Viewer");
        COMPARE(readOutAt(user, {5, 1}), "x 5, y 1  ·  a_raw 2100");
        COMPARE(drawnAt(user, {5, 4}), qRgb(255, 255, 255));
    }

    void picturesInsideAnUnknownMessageAreSaved()
    {
        const Scratch scratch;
        const Scratch folder;
        const std::string picture = encodedAs(filledWith({4, 4}, ground));
        QVERIFY(picture.size() < 128);
        const std::string inField = "\x1a" + std::string(1, static_cast<char>(picture.size())) + picture;
        Driver user(scratch.write("a.tfrecord", framed({"\x08\x01" + inField + inField})));
        user.rightClick("Record", "bytes", 0, {"Save All"});
        user.pickFile(folder.path());
        COMPARE(folder.names(), (Strings{"0.field_3@0.png", "0.field_3@1.png"}));
        COMPARE(contentOf(folder / "0.field_3@1.png"), picture);

        user.get<QTreeView>("Record").expandAll();
        user.rightClick("Record", "field 3", 0, {"Save Value"});
        user.pickFile(folder / "one.png");
        COMPARE(contentOf(folder / "one.png"), picture);
    }
};

TENSORSCOPE_TEST(PicturesWindowTest)

} // namespace tensorscope::test

#include "pictures_window_test.moc"
