-- Hosts that take libraries away from their scripts. Each case runs in a process of its own.
local program = require("support.program")
local spec = require("support.spec")

local USE_EVERYTHING = [[
local function walk() return bt.RUNNING end
local tree = bt.Selector("guard"):Add(bt.Check("foe"):Name("fight"), bt.Action("walk", walk))
local agent = tree:Spawn(nil, { blackboard = { bag = { 1, 2 } } })
agent:Trace(true)
agent:Tick(1)
agent:Restore(agent:Save())
agent:Reload(tree)
agent:Tick(1)
print(agent:Explain("fight"))
print(agent:Draw({ color = "auto" }), tree:Draw({ format = "dot" }), tostring(tree), #agent:History())
print(bt.Dump(tree, { walk = walk }))
local function say(_, _, _, args) print("says " .. (args.text or "nothing")) return true end
local root = { type = "Sequencer", "say", { leaf = "say", args = { text = "halt" } } }
bt.Parse({ tickwood = 1, root = root }, { say = say })()
print(pcall(function()
  bt.Wait(-1)
end))
print(pcall(function()
  agent:Restore(7)
end))

local seat = bt.Sequencer("seat"):Add(bt.WaitFor("bell"):Name("sit"))
local diner = bt.Selector():Add(bt.Subtree("wish", { seat = seat }), bt.Idle(), bt.Succeed())
local world = bt.World():Monitor({ stuck = 1 })
local guest = world:Spawn(diner, nil, { blackboard = { wish = "seat" } })
for _ = 1, 3 do world:Tick(1) end
print(world:Problems()[1].message, bt.Lint(diner)[1].rule, guest:Explain("sit"))
world:Restore(world:Save())
print(guest:Running()[1])

local crowd, ticks = bt.World(), 0
local function work()
  ticks = ticks + 1
  return ticks <= 20000 and bt.RUNNING or error("worn out")
end
local worker = bt.ReactiveSelector():Add(bt.Check("actor.hp < 1"), bt.Action("work", work))
for _ = 1, 20 do crowd:Spawn(worker, { hp = 5 }) end
for _ = 1, 1000 do crowd:Tick(1) end -- long enough for the tree to be compiled
print((select(2, pcall(crowd.Tick, crowd, 1)):match("[^\n]*")))
]]

local STRICT = [[
setmetatable(_G, {
  __index = function(_, name) error("undeclared " .. name, 2) end,
  __newindex = function(_, name) error("undeclared " .. name, 2) end,
})
]]

local function run(before, after, use)
  local script = '%s local bt = require("tickwood") %s\n%s'
  local function one_line(text)
    return (text:gsub("\n", " "))
  end
  return program.run_text(script:format(one_line(before), one_line(after), use or USE_EVERYTHING))
end

local function without(names)
  return (names:gsub("%S+", "%0 = nil ")) .. " "
end

local expected = run("", "")
local LIBRARIES = "io os debug load loadstring loadfile dofile package"

spec.test("an open host gets what the others are compared with", function()
  spec.contains(expected, "foe", "digraph", '"tickwood": 1', "says nothing\nsays halt")
  spec.contains(expected, "main.lua:17: ", "main.lua:20: ")
  spec.contains(expected, "unreachable_child", "\nsit\n", "main.lua:35: worn out")
end)

for name in LIBRARIES:gmatch("%S+") do
  spec.test("all works without " .. name, function()
    spec.equal(run(without(name) .. STRICT, ""), expected)
  end)
end

for name, case in pairs({
  ["every library gone first"] = { "package.loaded.debug = nil " .. without(LIBRARIES) .. STRICT },
  ["every library gone later"] = { "", without(LIBRARIES .. " require") .. STRICT },
  ["a debug library that has only traceback"] = { "debug.getinfo, debug.getmetatable = nil" },
  ["a require that refuses"] = { "", 'function require() error("forbidden") end' },
  ["an emptied package library"] = {
    "",
    [[for name in pairs(package.loaded) do package.loaded[name] = nil end
    local searchers = package.searchers or package.loaders
    for index in pairs(searchers) do searchers[index] = nil end
    package.path, package.cpath = "", ""]],
  },
}) do
  spec.test("all works with " .. name, function()
    spec.equal(run(case[1], case[2] or ""), expected)
  end)
end

spec.test("the loader is no way back to what the host took away", function()
  local before = 'local loader = require("tickwood.base.loader")'
  local use = 'print((pcall(loader.require, "io")), (pcall(loader.require, "package")))'
  spec.equal(run(before, without(LIBRARIES .. " require"), use), "false\tfalse\n")
end)

spec.test("the modules that were required before go on working", function()
  local before = 'local testing, files = require("tickwood.testing"), require("tickwood.files")'
  local use = [[
    local run = testing.Start(bt.Sequencer():Add(bt.Fail():Name("first"), bt.Idle():Name("second")))
    run:Tick()
    print(pcall(run.AssertRan, run, "second"))
    print(files.Parse({ tickwood = 1, root = { type = "Idle" } }))]]
  local output = run(before, without(LIBRARIES .. " require") .. STRICT, use)
  spec.contains(output, "never reached", "\nIdle")
end)

spec.test("a host that removes io keeps scripts out of its files", function()
  spec.contains(run("", "io = nil", 'print(pcall(bt.Load, "main.lua"))'), "no io", "bt.Parse")
end)
