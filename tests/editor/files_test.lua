local Desk = require("editor.desk")
local bt = require("tickwood")
local debugger = require("tickwood.debugger")
local kinds = require("tickwood.tree.kinds")
local spec = require("support.spec")

local file = Desk.file
local IDLE, FAIL, UNFINISHED =
  file('{"type": "Idle"}'), file('{"type": "Fail"}'), file('{"type": "Inverter"}')
local LIBRARY = '{"tickwood": 1, "trees": {"rest": {"type": "Idle"}}}'

Desk.test("a new file is made, and loads", function(desk)
  spec.equal(desk:serve("guard.json").mode, "edit")
  spec.equal(bt.Load(desk:path("guard.json")).name, "guard")
  spec.raises(function()
    desk:serve("guard.xml")
  end, "must end in .json")
end)

Desk.test("nothing is written unless editing was asked for", function(desk, folder)
  desk:serve("a.json", IDLE)
  desk.server:Close()
  desk.server = debugger.Serve(desk.world)
  spec.contains(desk:try("save", { text = FAIL }).error, "`edit`")
  spec.equal({ folder:read("a.json"), desk.server.editor_url }, { IDLE })
end)

Desk.test("the palette has every kind, and the game's leaves with their comments", function(desk)
  -- Goes on foot.
  local function walk() end
  local catalog = desk:serve("a.json", IDLE, { leaves = { walk = walk } }).catalog
  spec.equal(#catalog.kinds, #kinds.list + #kinds.in_lua)
  spec.equal(#catalog.modifiers, #kinds.modifier_list)
  spec.equal(catalog.leaves, { { name = "walk", children = "none", summary = "Goes on foot." } })
end)

Desk.test("a save writes the text, and keeps a byte-order mark", function(desk, folder)
  spec.equal(desk:serve("a.json", "\239\187\191" .. IDLE).text, IDLE)
  spec.equal(desk:save(FAIL).outcome, "saved")
  spec.equal(folder:read("a.json"), "\239\187\191" .. FAIL)
end)

Desk.test("an unfinished tree is kept as a draft, which outlasts the server", function(desk, folder)
  desk:serve("a.json", IDLE)
  spec.equal(desk:save(UNFINISHED).outcome, "unfinished")
  spec.equal(folder:read("a.json"), IDLE)
  spec.equal(desk:serve("a.json").draft, { base = desk.base, text = UNFINISHED })
  desk:save(FAIL)
  spec.equal(folder:run("ls"), "a.json\n")
end)

Desk.test("another's file with the draft's name is left alone", function(desk, folder)
  folder:write("a.json.draft", "notes")
  desk:serve("a.json", IDLE)
  spec.contains(desk:try("keep", { text = FAIL }).error, "a.json.draft", "exists")
  desk:save(FAIL)
  spec.equal(folder:read("a.json.draft"), "notes")
end)

Desk.test(
  "a file that changed on the disk is replaced only when asked again",
  function(desk, folder)
    desk:serve("a.json", IDLE)
    folder:write("a.json", (IDLE:gsub("Idle", "Race")))
    local answer = desk:save(FAIL)
    spec.equal({ answer.outcome, desk:ask("news").revision }, { "conflict", answer.revision })
    spec.contains(folder:read("a.json"), "Race")
    spec.equal(desk:ask("save", { text = FAIL, base = answer.revision }).outcome, "saved")
  end
)

Desk.test("a read-only file is said to be so", function(desk, folder)
  desk:serve("a.json", IDLE)
  folder:run("chmod 444 a.json")
  spec.contains(desk:try("save", { text = FAIL }).error, "a.json could not be written", "read-only")
end)

Desk.test("a file that does not parse shows its line, and is left alone", function(desk, folder)
  local broken = '{\n"tickwood": 1,\n"root" "walk"}'
  local opened = desk:serve("a.json", broken)
  spec.equal({ opened.mode, opened.line }, { "broken", 3 })
  spec.contains(desk:try("save", { text = IDLE }).error, "left alone")
  spec.equal(folder:read("a.json"), broken)
end)

Desk.test("each problem is on its node, whatever the names hold", function(desk)
  desk:serve("a.json", IDLE, { leaves = { walk = print } })
  local root =
    '{"type": "Race", "name": "a/b: c", "children": ["walk", {"type": "Wait"}, "wakl", {"tree": "x/y"}]}'
  local trees =
    '"trees": {"x/y": {"type": "Retry"}, "spare": {"type": "Check", "expression": "1 +"}}'
  local answer, by_pointer = desk:ask("check", { text = file(root, trees) }), {}
  for _, note in ipairs(answer.notes) do
    by_pointer[note.pointer] = note
  end
  spec.equal({ answer.finished, #answer.notes }, { false, 4 })
  spec.contains(by_pointer["/root/children/1"].message, 'needs the field "seconds"')
  spec.contains(by_pointer["/root/children/2"].message, 'did you mean "walk"')
  spec.contains(by_pointer["/trees/x~1y"].message, "no child")
  spec.equal(by_pointer["/trees/spare"].warning, true)
end)

Desk.test("an include is written only if the files that use it still load", function(desk, folder)
  folder:run("mkdir parts")
  folder:write("parts/b.json", LIBRARY)
  local text = file('{"tree": "rest"}', '"include": ["parts/b.json"]')
  desk:serve("a.json", text)
  spec.equal(desk:ask("check", { text = text }).trees[1].name, "rest")
  desk:open("parts/b.json")
  spec.equal(desk:save((LIBRARY:gsub("rest", "nap"))).outcome, "unfinished")
  spec.equal(desk:save((LIBRARY:gsub("Idle", "Fail"))).outcome, "saved")
  spec.equal(bt.Load(desk:path("a.json")).kind, "Fail")
end)

Desk.test("an include outside the folder, by .. or a link, is only shown", function(desk, folder)
  folder:run("mkdir game; ln -s ../c.json game/link.json")
  folder:write("b.json", LIBRARY)
  folder:write("c.json", (LIBRARY:gsub("rest", "nap")))
  folder:write("game/other.json", '{"secret": 1}')
  desk:serve(
    "game/a.json",
    file('{"tree": "rest"}', '"include": ["../b.json", "link.json", "other.json"]')
  )
  spec.equal(desk:names(), { "a.json", "b.json", "c.json" })
  for _, name in ipairs({ "b.json", "c.json" }) do
    spec.equal(desk:open(name).mode, "outside")
    spec.contains(desk:try("save", { text = IDLE }).error, "read-only")
    spec.contains(desk:try("keep", { text = IDLE }).error, "read-only")
  end
  spec.contains(
    desk:try("save", { file = desk:path("game/other.json"), text = IDLE }).error,
    "not one of"
  )
  spec.equal({ folder:read("b.json"), (folder:run("ls")) }, { LIBRARY, "b.json\nc.json\ngame\n" })
end)

Desk.test("a file that has become a link out of the folder is not written", function(desk, folder)
  folder:run("mkdir game")
  desk:serve("game/a.json", IDLE)
  folder:run("mv game/a.json a.json; ln -s ../a.json game/a.json")
  spec.contains(desk:try("save", { text = FAIL }).error, "link")
  spec.equal(folder:read("a.json"), IDLE)
end)

Desk.test("a new file is a tree file in the folder, and replaces nothing", function(desk, folder)
  folder:run("mkdir game; ln -s ../nowhere.json game/link.json")
  desk:serve("game/a.json", IDLE)
  for _, name in ipairs({
    "../b.json",
    "..\\b.json",
    desk:path("b.json"),
    "b.lua",
    ".b.json",
    "c:b.json",
    "nul.json",
    "b\0.json",
    "a.json",
    "link.json",
  }) do
    assert(desk:try("create", { name = name, text = FAIL }).error, name)
  end
  desk:ask("create", { name = "b.json", text = FAIL })
  desk:ask("create", { name = "c.json", text = UNFINISHED })
  spec.equal({ folder:read("game/b.json"), folder:read("game/a.json") }, { FAIL, IDLE })
  spec.equal(
    { desk:open("c.json").draft.text, bt.Load(desk:path("game/c.json")).name },
    { UNFINISHED, "c" }
  )
  spec.equal(folder:run("ls"), "game\n")
end)

Desk.test(
  "an imported file opens in our format, and is saved only under a new name",
  function(desk, folder)
    local original =
      '{"root": "1", "nodes": {"1": {"id": "1", "name": "Priority", "children": ["2"]}, "2": {"id": "2", "name": "Bark"}}}'
    local opened = desk:serve("dog.json", original, { options = { stub = true, dialect = "js" } })
    spec.equal({ opened.mode, opened.format }, { "import", "behavior3-json" })
    spec.equal(desk:ask("check", { text = opened.text, imported = true }).finished, true)
    desk:try("save", { text = opened.text })
    desk:ask("create", { name = "ours.json", text = opened.text })
    spec.equal({ folder:read("dog.json"), folder:read("ours.json") }, { original, opened.text })
  end
)

Desk.test("a tree built in Lua is shown with its lines, and can be exported", function(desk)
  local line = debug.getinfo(1, "l").currentline + 1
  local tree = bt.Sequencer("cat"):Add(bt.Wait(1):When(function() end), function() end)
  desk.world:Spawn(tree)
  desk:serve("a.json", IDLE)
  local opened = desk:open("cat (Lua)")
  spec.equal(opened.mode, "built")
  spec.contains(opened.origins["/root/children/0"], "files_test.lua:" .. line)
  spec.contains(desk:try("save", { text = IDLE }).error, "read-only")
  desk:ask("create", { name = "cat.json", text = opened.text })
  spec.equal(#bt.Load(desk:path("cat.json"), {}, { stub = true }).children, 2)
end)

Desk.test("an expression's fault has its column, and a malformed command is refused", function(desk)
  desk:serve("a.json", IDLE)
  spec.equal(desk:ask("expression", { source = "hp < < 2" }).column, 6)
  spec.equal(desk:ask("expression", { source = "hp < 2" }), {})
  spec.contains(desk:try("save", { text = 5 }).error, "`text` must be a string")
  spec.contains(desk:try("os.exit").error, "no such command")
  for _, root in ipairs({ "5", "[]", '{"children": 1, "states": [2]}', '{"tree": 1}' }) do
    spec.equal(
      desk:ask("check", { text = file(root, '"trees": [1], "include": [1]') }).finished,
      false
    )
  end
end)

Desk.test("Lint's warnings and undeclared keys are on their nodes", function(desk)
  desk:serve("a.json", IDLE, { options = { stub = true } })
  local root = '{"type": "Race", "children": ["a", {"leaf": "a", "weight": 2}, {"tree": "t"}]}'
  local trees = '"trees": {"t": {"type": "Sequencer", "children": [{"type": "Fail"}, "never"]}}'
  local answer = desk:ask("check", { text = file(root, trees) })
  spec.equal(
    { answer.finished, answer.notes[1].pointer, answer.notes[2].pointer, answer.notes[2].warning },
    { true, "/root/children/1", "/trees/t/children/1", true }
  )
  root =
    '{"type": "Race", "keys": {"hp": "any"}, "children": [{"leaf": "a", "when": "hp"}, {"leaf": "a", "when": "hp > hpp"}]}'
  answer = desk:ask("check", { text = file(root) })
  spec.equal({ answer.finished, answer.notes[1].pointer }, { false, "/root/children/1" })
  spec.contains(answer.notes[1].message, "did you mean 'hp'")
end)

Desk.test("a leaf with no name is unfinished, though any name is a stub", function(desk)
  desk:serve("a.json", IDLE, { options = { stub = true } })
  local children =
    '{"leaf": "a", "args": {"leaf": ""}}, "", {"leaf": ""}, {"leaf": "a", "when": {"leaf": ""}}'
  local text = file('{"type": "Sequencer", "children": [' .. children .. "]}")
  local pointers = {}
  for index, note in ipairs(desk:ask("check", { text = text }).notes) do
    pointers[index] = note.message == "the leaf has no name" and note.pointer
  end
  spec.equal(pointers, { "/root/children/1", "/root/children/2", "/root/children/3" })
  spec.equal(desk:save(text).outcome, "unfinished")
end)

Desk.test("a file over 2 MiB is neither opened nor made, and the limit is said", function(desk)
  local large, limit =
    IDLE .. (" "):rep(2 * 1024 * 1024), "a.json is over the editor's limit of 2 MiB"
  spec.contains(desk:serve("a.json", large).problem, limit, "includes")
  desk:serve("a.json", IDLE)
  spec.contains(desk:ask("check", { text = large }).notes[1].message, limit)
  spec.equal(desk:save(large).outcome, "unfinished")
  local opened = desk:open("a.json")
  spec.equal({ opened.text, #opened.draft.text }, { IDLE, #large })
end)

Desk.test("a file is served on the same port again, or on another if that is taken", function(desk)
  local function port(server)
    return tonumber(server.url:match(":(%d+)/"))
  end
  -- Another program may hold the port of any one file.
  for attempt = 1, 5 do
    local name = attempt .. ".json"
    desk:serve(name, IDLE)
    local first = port(desk.server)
    desk:serve(name)
    if port(desk.server) == first then
      local second = debugger.Serve(desk.world, { edit = { desk:path(name) } })
      assert(port(second) ~= first)
      return second:Close()
    end
  end
  error("no file got its port again")
end)
