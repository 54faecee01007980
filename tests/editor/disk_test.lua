local bt = require("tickwood")
local files = require("tickwood.files")
local http = require("tickwood.http")
local loaded = require("tickwood.files.loaded")
local shell = require("tools.shell")
local spec = require("support.spec")

shell.test("a write replaces a file whole, and keeps its permissions", function(folder)
  folder:write("a.json", "old")
  folder:run("chmod 640 a.json")
  assert(http.write_file(folder.path .. "/a.json", "new", true))
  spec.equal(folder:read("a.json"), "new")
  spec.contains(folder:run("ls -l a.json"), "-rw-r-----")
  spec.equal(folder:run("ls"), "a.json\n")
end)

shell.test("a read-only file, or one that must be new, is left alone", function(folder)
  local path = folder.path .. "/a.json"
  folder:write("a.json", "old")
  spec.equal({ http.write_file(path, "new", false) }, { nil, "a file of that name exists" })
  folder:run("chmod 444 a.json")
  spec.equal({ http.write_file(path, "new", true) }, { nil, "it or its folder is read-only" })
  spec.equal({ folder:read("a.json"), (folder:run("ls")) }, { "old", "a.json\n" })
end)

shell.test("a write that is cut short leaves the old file, and nothing else", function(folder)
  folder:write("a.json", "old")
  local script = ("package.cpath = %q; "):format(package.cpath)
    .. 'print(require("tickwood.http").write_file("a.json", ("x"):rep(1e5), true))'
  local lua = os.getenv("TICKWOOD_LUA") .. " -e " .. shell.quote(script)
  spec.contains(folder:run("trap '' XFSZ; ulimit -f 8; " .. lua), "nil", "File too large")
  spec.equal({ folder:read("a.json"), (folder:run("ls")) }, { "old", "a.json\n" })
end)

shell.test("a write does not go through a link, and a real path does", function(folder)
  folder:write("target", "kept")
  folder:run("mkdir inner; ln -s ../target inner/link")
  local link = folder.path .. "/inner/link"
  spec.equal(http.real_path(link), http.real_path(folder.path) .. "/target")
  spec.equal(http.write_file(link, "new", false), nil)
  assert(http.write_file(link, "new", true))
  spec.equal(folder:read("target"), "kept")
end)

shell.test("a loaded tree, and a copy of it, know their file", function(folder)
  folder:write("a.json", '{"tickwood": 1, "root": {"type": "Idle"}}')
  local tree = bt.Load(folder.path .. "/a.json")
  spec.equal(
    { loaded.roots[tree], tree:When("hp").loaded.path },
    { true, folder.path .. "/a.json" }
  )
end)

spec.test("Read can be given the unsaved text of an include", function()
  local text = '{"tickwood": 1, "include": ["b.json"], "root": {"tree": "b"}}'
  local tree = files.Read("a.json", text, {}, {}, function(path)
    return path == "b.json" and '{"tickwood": 1, "trees": {"b": {"type": "Fail"}}}' or nil
  end)
  spec.equal({ tree.kind, tree.loaded }, { "Fail" })
end)
