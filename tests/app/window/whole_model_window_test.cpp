#include "tests/support/driver.h"
#include "tests/support/registry.h"
#include "tests/support/training_files.h"
#include "views/plots/heatmap_plot.h"
#include "views/plots/layer_map_plot.h"
#include "views/plots/line_plot.h"
#include "views/plots/ridge_plot.h"

namespace tensorscope::test {

/// A model and a run at a glance, through the widgets.
class WholeModelWindowTest : public QObject {
    Q_OBJECT

    /// The spread of its second matrices grows fourfold with depth.
    static Weights transformer()
    {
        Weights weights = {{"embed.weight", noise({100, 32}, 100)}};
        for (unsigned layer = 0; layer < 16; ++layer) {
            weights[fmt::format("layers.{}.attention.weight", layer)] = noise({32, 32}, layer);
            weights[fmt::format("layers.{}.mlp.weight", layer)] = noise({32, 32}, 50 + layer, 0.1 + 0.02 * layer);
            weights[fmt::format("layers.{}.norm.scale", layer)] = {{32}, Floats(32, 1)};
        }
        return weights;
    }

    static void clickAt(Plot& plot, double x, double y)
    {
        QTest::mouseClick(&plot, Qt::LeftButton, {},
                          QPointF(plot.xAxis->coordToPixel(x), plot.yAxis->coordToPixel(y)).toPoint());
    }

private Q_SLOTS:
    void theTableFoldsAndNarrows()
    {
        const Scratch scratch;
        Weights weights = transformer();
        weights["lm_head.weight"] = weights["embed.weight"];
        scratch.write("config.json", R"({"hidden_size": 4321})");
        Driver user(scratch.write("model.safetensors", safetensorsOf(weights)));
        QCOMPARE(user.rowCount("Tensors"), 5);
        VERIFY_CONTAINS(user.text("Tensors"), "layers.{0..15}.mlp.weight");
        VERIFY_CONTAINS(user.text("Totals"), "lm_head.weight: same values as embed.weight");
        user.clickRow("Tensors", "}.mlp.weight");
        QTest::keyClick(&user.get("Tensors"), Qt::Key_Return);
        QCOMPARE(user.rowCount("Tensors"), 5 + 16);
        user.press("Fold layers");
        QCOMPARE(user.rowCount("Tensors"), 50);

        user.enter("Filter", "WEIGHT layers.1?.m");
        QCOMPARE(user.rowCount("Tensors"), 6);
        user.enter("Filter", "norm");
        QCOMPARE(user.rowCount("Tensors"), 16);
        user.enter("Filter", "");
        user.clickRow("Sources", "layers");
        VERIFY_CONTAINS(user.text("Totals"), "48 tensors");
        VERIFY_CONTAINS(user.copyCommand(), "--scope layers");
        user.clickRow("Sources", "model.safetensors");
        QCOMPARE(user.rowCount("Tensors"), 50);
        user.showTab("Details");
        VERIFY_CONTAINS(user.text("Details"), "config.json");
    }

    void layersShowGrowthWithDepthOnOneScale()
    {
        const Scratch scratch;
        Driver user(scratch.write("model.safetensors", safetensorsOf(transformer())), {.view = "layers"});
        auto& lines = user.get<LinePlot>("Figure by depth");
        QCOMPARE(lines.curves().size(), 2); // The norm's scales start unticked.
        const std::vector<CurvePoint> mlp = lines.curves().back().segments.front();
        QVERIFY(std::abs(mlp[15].value / mlp[0].value - 4) < 0.4);

        clickAt(lines, 15, mlp[15].value);
        user.settle();
        COMPARE(user.window().currentPage()->view().place.selected, "layers.15.mlp.weight");
        const std::vector<Ridge>& ridges = user.get<RidgePlot>("Histograms by depth").ridges();
        QCOMPARE(ridges.size(), 16);
        QVERIFY(ridges.front().histogram.range == ridges.back().histogram.range);
        QVERIFY(std::ranges::max(ridges.front().histogram.counts) >
                2 * std::ranges::max(ridges.back().histogram.counts));
        user.choose("Figure", "zeros");
        QCOMPARE(lines.curves().back().segments.front()[15].value, 0.0);
        VERIFY_CONTAINS(user.copyCommand(), "--figure zeros");
    }

    void theMapLeadsToTheTensorThatWentFirst()
    {
        const Scratch scratch;
        Weights weights = transformer();
        for (int save = 1; save <= 4; ++save) {
            if (save == 3)
                weights["layers.9.attention.weight"] = noise({32, 32}, 1, 2);
            scratch.write(fmt::format("step-{}.safetensors", save), safetensorsOf(weights));
        }
        Driver user(scratch.path(), {.view = "map"});
        VERIFY_CONTAINS(user.text("Map verdict"), "layers.9 went first: at step 3");
        user.choose("Family", "mlp");
        VERIFY_CONTAINS(user.text("Map verdict"), "No layer");
        user.choose("Family", "Any matrix");
        user.choose("Figure", "Change");
        VERIFY_CONTAINS(user.text("Map verdict"), "layers.9.attention.weight moves by");
        clickAt(user.get<Plot>("Layers by save"), 2, 10);
        user.settle();
        const View& view = user.window().currentPage()->view();
        COMPARE(view.paths.front().filename().string(), "step-3.safetensors");
        COMPARE(view.place.selected, "layers.9.attention.weight");
        user.showTab("Layers");
        const std::vector<CurvePoint>& changes =
            user.get<LinePlot>("Figure by depth").curves().front().segments.front();
        QCOMPARE(changes[8].value, 0.0);
        QVERIFY(changes[9].value > 10);
    }

    void aFindingLeadsToItsRowsAndHealthShowsThem()
    {
        const Scratch scratch;
        Weight weight = noise({4000, 32}, 1);
        for (const std::ptrdiff_t row : {2500, 2501})
            std::fill_n(weight.values.begin() + row * 32, 32, 0.0F);
        Driver user(scratch.write("m.safetensors", safetensorsOf({{"fc", weight}})), {.view = "problems"});
        user.clickRow("Problems", "2 of 4,000 rows are zero");
        auto& heatmap = user.get<HeatmapPlot>("Heatmap");
        QVERIFY(heatmap.yAxis->range().contains(2500) && heatmap.yAxis->range().size() < 200);
        user.press("Fit");
        user.choose("What a cell shows of its values", "Zeros");
        const QCPColorMap& cells = *heatmap.findChild<QCPColorMap*>();
        QVERIFY(cells.data()->data(3, 2500.5) > 0);
        QCOMPARE(cells.data()->data(3, 1000), 0.0);

        user.showTab("Health");
        QCOMPARE(user.get<LinePlot>("By row").curves().front().segments.front()[2500].value, 0.0);
        VERIFY_CONTAINS(user.text("Int8 error"), "with one for each column");
        VERIFY_CONTAINS(user.text("Directions"), "99% in 32.");
        QCOMPARE(user.get<LinePlot>("Singular values").curves().front().segments.front().size(), 32);
    }

    void theHeatmapClipsItsColoursAndKeepsCellsSquare()
    {
        const Scratch scratch;
        Weight weight = noise({40, 60}, 1);
        weight.values[7] = 50;
        Driver user(scratch.write("m.safetensors", safetensorsOf({{"fc", weight}})), {.view = "heatmap"});
        auto& heatmap = user.get<HeatmapPlot>("Heatmap");
        QVERIFY(std::abs(heatmap.axisRect()->width() - 1.5 * heatmap.axisRect()->height()) < 3);
        const QCPColorMap& cells = *heatmap.findChild<QCPColorMap*>();
        QCOMPARE(cells.dataRange().upper, 50.0);
        user.choose("Colour range", "Clip 1%");
        QVERIFY(cells.dataRange().upper > 0.2 && cells.dataRange().upper < 0.3);
        user.get<QComboBox>("Colour range").setEditText("-1:2");
        QCOMPARE(cells.dataRange(), QCPRange(-1, 2));
    }

    void aKernelIsPicturesInEitherOrderOfAxes()
    {
        const Scratch scratch;
        Weight ofKeras{{5, 5, 3, 8}, Floats(600, -1)};
        Weight ofTorch{{8, 3, 5, 5}, Floats(600, -1)};
        for (std::size_t position = 0; position < 25; ++position) // The first filter is red.
            ofKeras.values[position * 24] = ofTorch.values[position] = 1;
        const Path path = scratch.write("m.safetensors", safetensorsOf({{"a/kernel", ofKeras}, {"b.weight", ofTorch}}));
        for (const char* name : {"a/kernel", "b.weight"}) {
            Driver user(path, {.view = "filters", .name = name});
            VERIFY_CONTAINS(user.text("Filter facts"), "8 filters of 5 × 5, with 3 inputs");
            QCOMPARE(user.get("Filters").grab().toImage().pixelColor(12, 12), QColor(Qt::red));
            user.get<QSpinBox>("Input channel").setValue(1);
            user.settle();
            QCOMPARE(user.get("Filters").grab().toImage().pixelColor(12, 12), QColor(0x2166ac));
        }
    }

    void anEmbeddingListsTheNeighboursOfAWord()
    {
        const Scratch scratch;
        Driver user(scratch.write("m.safetensors", safetensorsOf({{"embed", {{3, 2}, {1, 0, 0, 1, 1, 0.1F}}}})));
        user.showTab("Neighbours");
        user.press("Load Vocabulary…");
        user.pickFile(scratch.write("words.txt", "cat\ncar\n<b>dog\n"));
        user.enter("Row or token", "cat");
        VERIFY_CONTAINS(user.text("Neighbours").section('\n', 0, 0), "<b>dog");
        VERIFY_CONTAINS(shell(user.copyCommand().toStdString(), scratch.path()).output, "0.9950  <b>dog");
        user.showTab("Values");
        VERIFY_CONTAINS(user.get<QTableView>("Values").model()->headerData(1, Qt::Vertical).toString(), "car");
    }

    void compareOpensOnTheAnswer()
    {
        const Scratch scratch;
        Weights weights = transformer();
        std::filesystem::create_directories(scratch / "base");
        std::filesystem::create_directories(scratch / "tuned");
        Driver user(scratch.write("base/model.safetensors", safetensorsOf(weights)));
        weights["layers.3.mlp.weight"].values[0] += 1e-4F;
        weights["layers.15.mlp.weight"] = noise({32, 32}, 99);
        user.trigger({"Data", "Compare With", "Other Files"});
        user.pickFile(scratch.write("tuned/model.safetensors", safetensorsOf(weights)));
        COMPARE(user.text("Comparison verdict"), "47 of 49 weights are the same; layers.3 and layers.15 moved.");
        COMPARE(user.text("Compared sources"), "A: base/model.safetensors    B: tuned/model.safetensors");
        VERIFY_CONTAINS(user.text("Change by scope").section('\n', 1, 1), "layers.15");
        QVERIFY(user.get<LinePlot>("Change by depth").curves().back().segments.front().back().value > 1);
        user.enter("Tolerance", "1e-3");
        VERIFY_CONTAINS(user.text("Comparison verdict"), "and 1 is close; layers.15 moved.");
        user.enter("Filter", "cosine < 0.99");
        QCOMPARE(user.rowCount("Changes"), 1);
        QCOMPARE(shell(user.copyCommand().toStdString() + " --json", scratch.path()).json()["tensors"].size(), 1);
        user.showTab("Tensors");
        COMPARE(user.text("Filter"), "");
    }
};

TENSORSCOPE_TEST(WholeModelWindowTest)

} // namespace tensorscope::test

#include "whole_model_window_test.moc"
