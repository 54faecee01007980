local Desk = require("editor.desk")
local bt = require("tickwood")
local spec = require("support.spec")

local file = Desk.file

local function day(...)
  return file(
    ('{"type": "Sequencer", "name": "day", "children": [%s]}'):format(table.concat({ ... }, ", "))
  )
end

-- Leaves that note their starts and stops. "walk" and "run" go on for ever.
local function noting(log)
  local leaves = {}
  for name, status in pairs({ wake = bt.SUCCESS, walk = bt.RUNNING, run = bt.RUNNING }) do
    leaves[name] = {
      start = function()
        log[#log + 1] = name
      end,
      tick = function()
        return status
      end,
      stop = function()
        log[#log + 1] = status == bt.RUNNING and "stop " .. name or nil
      end,
    }
  end
  return leaves
end

Desk.test("a save reloads each agent of the file, which carries on, and no other", function(desk)
  local log = {}
  local leaves = noting(log)
  desk:serve("a.json", day('"wake"', '"walk"'), { leaves = leaves })
  local tree = bt.Load(desk:path("a.json"), leaves)
  local agent = desk.world:Spawn(tree)
  desk.world:Spawn(bt.Idle())
  desk.world:Tick(1)
  spec.equal(
    desk:save(day('"wake"', '{"type": "Timeout", "seconds": 5, "child": "walk"}', '"run"')).reloaded,
    1
  )
  desk.world:Tick(1)
  spec.equal({ log, agent:Running() }, { { "wake", "walk" }, { "walk" } })
  desk:save(day('"run"'))
  desk.world:Tick(1)
  spec.equal(log, { "wake", "walk", "stop walk", "run" })

  local later = desk.world:Spawn(tree)
  desk.world:Tick(1)
  spec.equal(later:Running(), { "run" })
end)

Desk.test("a root that is replaced is stopped with its old hook", function(desk)
  local log = {}
  local leaves = noting(log)
  desk:serve("a.json", file('"walk"'), { leaves = leaves })
  desk.world:Spawn(bt.Load(desk:path("a.json"), leaves))
  desk.world:Tick(1)
  desk:save(day('"run"'))
  desk.world:Tick(1)
  spec.equal(log, { "walk", "stop walk", "run" })
end)

Desk.test("a file's tree is found under Lua's nodes, and keeps what the game added", function(desk)
  local leaves = noting({})
  desk:serve("a.json", day('"walk"'), { leaves = leaves })
  local part = bt.Load(desk:path("a.json"), leaves):While("awake"):Name("shift")
  local agent = desk.world:Spawn(
    bt.ReactiveSelector():Add(part, bt.Idle():Name("sleep")),
    nil,
    { name = "Ada", blackboard = { awake = true } }
  )
  for _, name in ipairs({ "run", "walk" }) do
    spec.equal(desk:save(day('"wake"', '"' .. name .. '"')).reloaded, 1)
    desk.world:Tick(1)
    spec.equal({ agent:Running(), agent:Status("shift") }, { { name }, "running" })
  end
  local news = desk:ask("news")
  spec.equal({ news.count, news.agents[1].name, news.keys }, { 1, "Ada", { "awake" } })
  local running = desk:ask("running", { agent = news.agents[1].id }).pointers
  table.sort(running)
  spec.equal(running, { "/root", "/root/children/1" })
  agent.blackboard.awake = false
  desk.world:Tick(1)
  spec.equal(agent:Running(), { "sleep" })
end)

Desk.test("saving an include reloads the trees that use it", function(desk, folder)
  local leaves = noting({})
  folder:write("b.json", '{"tickwood": 1, "trees": {"go": "walk"}}')
  desk:serve("a.json", file('{"tree": "go"}', '"include": ["b.json"]'), { leaves = leaves })
  local agent = desk.world:Spawn(bt.Load(desk:path("a.json"), leaves))
  desk:open("b.json")
  spec.equal(desk:save('{"tickwood": 1, "trees": {"go": "run"}}').reloaded, 1)
  desk.world:Tick(1)
  spec.equal(agent:Running(), { "run" })
end)

Desk.test("a tree that the game parsed itself is reloaded if it is named", function(desk)
  local leaves = noting({})
  local tree = bt.Parse(day('"walk"'), leaves)
  desk:serve("a.json", day('"walk"'), { leaves = leaves, tree = tree })
  desk.world:Spawn(tree)
  spec.equal(desk:save(day('"run"')).reloaded, 1)
end)

Desk.test("what the game's own leaves cannot load is never given to it", function(desk, folder)
  local leaves = noting({})
  desk:serve("a.json", day('"walk"'), { leaves = leaves })
  local agent = desk.world:Spawn(bt.Load(desk:path("a.json"), { walk = leaves.walk }))
  spec.equal(desk:save(day('"fly"')).outcome, "unfinished")
  spec.contains(desk:save(day('"run"')).reason, 'unknown name "run"')
  desk.world:Tick(1)
  spec.equal({ agent:Running(), folder:read("a.json") }, { { "walk" }, day('"walk"') })
end)

Desk.test("a stop hook that raises in a reload is reported, and the game goes on", function(desk)
  local leaves = noting({})
  leaves.walk.stop = function()
    error("tripped")
  end
  desk:serve("a.json", day('"walk"'), { leaves = leaves })
  local agent = desk.world:Spawn(bt.Load(desk:path("a.json"), leaves))
  desk.world:Tick(1)
  local answer = desk:save(day('"run"'))
  spec.contains(answer.outcome .. answer.reason, "saved", "tripped")
  desk.world:Tick(1)
  spec.equal(agent:Running(), { "run" })
end)

Desk.test("a file's tree that runs inside a Subtree is reloaded there", function(desk)
  local leaves = noting({})
  desk:serve("a.json", day('"walk"'), { leaves = leaves })
  local job = bt.Load(desk:path("a.json"), leaves)
  local agent =
    desk.world:Spawn(bt.Subtree("job", { chores = job }), nil, { blackboard = { job = "chores" } })
  desk.world:Tick(1)
  spec.equal({ desk:ask("news").count, desk:save(day('"run"')).reloaded }, { 1, 1 })
  desk.world:Tick(1)
  spec.equal(agent:Running(), { "run" })
end)
