// The page as a teacher uses it. The tests share one browser, and each has a server of its own.

require("./making.cjs");
require("./saving.cjs");
require("./editing.cjs");
require("./vocabulary.cjs");
require("./importing.cjs");
require("./devices.cjs");
require("./trouble.cjs");
