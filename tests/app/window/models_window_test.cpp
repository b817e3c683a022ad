#include "tests/support/driver.h"
#include "tests/support/registry.h"

namespace tensorscope::test {

class ModelsWindowTest : public QObject {
    Q_OBJECT

    static Path model(const std::string& name) { return projectFile("tests/fixtures/models/" + name); }

private Q_SLOTS:
    void everyFormatShowsItsTensors()
    {
        const std::map<std::string, std::string> rows = {{"net.keras", "head/hidden/kernel|float32|[16, 8]"},
                                                         {"training.pt", "model/fc.weight|float32|[2, 3]"},
                                                         {"blocks.gguf", "Q4_K|float32 (Q4_K)|[1, 256]|256|144 B"},
                                                         {"int8.tflite", "float32 (int8)|[4, 3, 3, 3]"},
                                                         {"inline.onnx", "raw|float32|[3, 4]"},
                                                         {"frozen.pb", "float32|[3, 3, 3, 4]"},
                                                         {"zarr3", "params/layer.0/kernel|float32|[20, 20]"}};
        for (const auto& [name, row] : rows) {
            Driver user(model(name), {.view = "tensors"});
            VERIFY_CONTAINS(user.text("Tensors"), row);
        }
    }

    void theModelTabSaysHowToServeIt()
    {
        Driver user(model("served"), {.view = "model"});
        VERIFY_CONTAINS(user.text("Signatures"), "serving_default|input|x|float32|[-1, 2]");
        VERIFY_CONTAINS(user.text("Ops"), "1|Tanh");
        VERIFY_CONTAINS(user.text("Model facts"), "assets/words.txt");
        VERIFY_CONTAINS(user.copyCommand(), "tscope info");
    }

    void aConversionIsComparedWithoutRenames()
    {
        Driver user(model("int8.tflite"));
        user.open(model("net.keras"));
        user.trigger({"Data", "Compare With", "int8.tflite"});
        VERIFY_CONTAINS(user.text("Changes"), "stem/kernel|changed");
        VERIFY_CONTAINS(user.text("Comparison verdict"), "paired by their values");
    }

    void aFolderListsWhatDoesNotOpen()
    {
        const Scratch scratch;
        scratch.write("model.pt", contentOf(model("views.pt")));
        scratch.write("table.parquet", "PAR1....");
        Driver user(scratch.path());
        VERIFY_CONTAINS(user.text("Tensors"), "turned");
        user.clickRow("Sources", "table.parquet");
        VERIFY_CONTAINS(user.text("Notice"), "Parquet");
    }

    void followsARunOfFolders()
    {
        const Scratch scratch;
        const auto save = [&scratch](const std::string& name) {
            std::filesystem::copy(model("zarr3"), scratch / "next", std::filesystem::copy_options::recursive);
            std::filesystem::rename(scratch / "next", scratch / name);
        };
        std::filesystem::create_directory(scratch / "run");
        save("run/10");
        save("run/20");
        Driver user(scratch / "run");
        VERIFY_CONTAINS(user.text("Verdict"), "No NaN or infinity in 2 saves");
        user.trigger({"File", "Follow Changes"});
        save("run/30");
        QTRY_COMPARE_WITH_TIMEOUT(user.window().windowTitle(), "30", 10'000);
    }
};

TENSORSCOPE_TEST(ModelsWindowTest)

} // namespace tensorscope::test

#include "models_window_test.moc"
