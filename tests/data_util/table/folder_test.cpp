#include "tables.h"

namespace sentio::test {

TEST_CASE("a folder gives a row for each file, labelled by its folder") {
  const Scratch scratch;
  scratch.write("set/pos/10.txt", "ten\r\nlines\r\n");
  scratch.write("set/pos/9.txt", "nine");
  scratch.write("set/neg/1.txt", "");
  scratch.write("set/neg/.DS_Store", "x");
  scratch.write("set/README", "x");
  CHECK(read_grid(scratch / "set") == Grid{{"file", "text", "label"},
                                           {"neg/1.txt", "", "neg"},
                                           {"pos/9.txt", "nine", "pos"},
                                           {"pos/10.txt", "ten\nlines", "pos"}});
  CHECK(read_grid(scratch / "set/pos")[1] == Texts{"9.txt", "nine"});
  CHECK_THAT(error_of([&] { read_grid(scratch / "."); }), ContainsSubstring("one folder for each label"));
}

TEST_CASE("the texts in unsup have no label") {
  const Scratch scratch;
  scratch.write("pos/1.txt", "good");
  scratch.write("unsup/1.txt", "who knows");
  CHECK(read_grid(scratch / ".") ==
        Grid{{"file", "text", "label"}, {"pos/1.txt", "good", "pos"}, {"unsup/1.txt", "who knows", ""}});
}

TEST_CASE("short texts of a folder share their encoding") {
  const Scratch scratch;
  scratch.write("1.txt", "\xBA\xC3");
  scratch.write("2.txt", repeat("\xB7\xFE\xCE\xF1\xBA\xDC\xBA\xC3", 5));
  CHECK(read_grid(scratch / ".")[1] == Texts{"1.txt", "好"});
}

TEST_CASE("a folder of tables gives all their rows, with columns matched by name") {
  const Scratch scratch;
  scratch.write("1.csv", "text,label\ngood,pos\nbad,neg\n");
  scratch.write("2.jsonl", R"({"Label": "pos", "shop": "North", "text": "fine"})");
  scratch.write("README.md", "About these");
  CHECK(read_grid(scratch / ".") == Grid{{"text", "label", "shop", "file"},
                                         {"good", "pos", "", "1.csv"},
                                         {"bad", "neg", "", "1.csv"},
                                         {"fine", "pos", "North", "2.jsonl"}});
}

TEST_CASE("tables in subfolders get a column that names them") {
  const Scratch scratch;
  scratch.write("neg/part-0", R"({"text": "bad"})");
  scratch.write("pos/part-0", R"({"text": "good"})");
  CHECK(read_grid(scratch / ".") ==
        Grid{{"text", "folder", "file"}, {"bad", "neg", "neg/part-0"}, {"good", "pos", "pos/part-0"}});
}

TEST_CASE("a folder of unlike tables, or of tables and texts, is refused") {
  const Scratch scratch;
  scratch.write("a/1.csv", "text,label\ngood,pos\n");
  scratch.write("a/2.csv", "review,label\nbad,neg\n");
  CHECK_THAT(error_of([&] { read_grid(scratch / "a"); }), ContainsSubstring("give all the same header"));
  scratch.write("b/1.csv", "text,label\ngood,pos\n");
  scratch.write("b/2.txt", "bad");
  CHECK_THAT(error_of([&] { read_grid(scratch / "b"); }), ContainsSubstring("and also 2.txt"));
}

}  // namespace sentio::test
