local bt = require("tickwood")
local program = require("support.program")
local spec = require("support.spec")

local test, equal = spec.test, spec.equal
local RELEASE = program.source .. "/tests/release/0.1.0/"
local exports, game = dofile(RELEASE .. "exports.lua"), dofile(RELEASE .. "saves/game.lua")

local function expect_callable(owner, label, names)
  for name in names:gmatch("%S+") do
    local value = owner[name]
    local metatable = type(value) == "table" and getmetatable(value)
    assert(type(value) == "function" or metatable and metatable.__call, label .. " lacks " .. name)
  end
end

test("each module loads by its name, and has its functions", function()
  for module, names in pairs(exports.modules) do
    expect_callable(require(module), module, names)
  end
  for name, value in pairs(exports.constants) do
    equal(bt[name], value)
  end
end)

test("each object has its methods", function()
  local objects = {
    Node = bt.StateMachine(),
    Agent = bt.Idle():Spawn(),
    World = bt.World(),
    Blackboard = bt.Blackboard(),
    Run = require("tickwood.testing").Start(bt.Idle()),
  }
  for class, names in pairs(exports.methods) do
    expect_callable(objects[class], class, names)
  end
end)

local function expect_output(name, ...)
  test(name .. ".lua prints what it did", function()
    local output = program.shell(program.lua .. " " .. program.quote(RELEASE .. name .. ".lua"))
    equal(output, program.read(RELEASE .. name .. ".txt"))
  end, { ... })
end

for _, name in ipairs({ "hello", "lunch", "combat", "stealth", "duel", "villager" }) do
  expect_output("lua/" .. name)
end
expect_output("lua/miner", "json")
expect_output("trees/play", "json", "xml")

local function future(subject, agents)
  local seen = {}
  for index, agent in ipairs(agents) do
    seen[index] = { logged = #agent.actor }
  end
  for _ = 1, 60 do
    subject:Tick(0.5)
  end
  for index, agent in ipairs(agents) do
    local log = table.concat(agent.actor, " ", seen[index].logged + 1)
    seen[index] = { log, agent:Time(), agent:Status(), agent.blackboard.work }
  end
  return seen
end

local function restore(subject, agent, name)
  subject:Restore(program.read(("%ssaves/%s.save"):format(RELEASE, name)), game.codec)
  local bb = agent.blackboard
  local bag = bb.bag
  equal({ bag[1], bag[2], bag[3], bag.weight, bb.motto }, { "rope", 2, false, 0.1, "a\0\255" })
  assert(bag.itself == bag and bag.foe == game.entity(7) and bb.target == bag.foe)
end

for _, prefix in ipairs({ "v1-lua54", "v1-luajit" }) do
  test(prefix .. ": the saved world goes on as one that was never saved", function()
    local world, agents = game.spawn()
    restore(world, agents[1], prefix .. "-world")
    equal(future(world, agents), future(game.play()))
  end)

  test(prefix .. ": so does the saved agent", function()
    local world, agents = game.spawn()
    local _, played = game.play()
    world.blackboard.stunned = true
    restore(agents[1], agents[1], prefix .. "-agent")
    equal(future(agents[1], { agents[1] }), future(played[1], { played[1] }))
  end)
end
