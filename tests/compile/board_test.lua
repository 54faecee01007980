-- The quick ways to a blackboard's values give what its methods and the slow ways give.
local bt = require("tickwood")
local random_tree = require("support.random_tree")
local spec = require("support.spec")

local test = spec.test

local function collect()
  for _ = 1, 3 do
    collectgarbage()
  end
end

local function own_board(tree)
  return (tree or bt.Check("a or b")):Spawn().blackboard
end

test("every sort of value comes back as it went in, in a slot or not", function()
  local values = { 0, -0.0, 1.5, 2 ^ 53, math.huge, true, false, "", "a\0b", ("x"):rep(64) }
  for _, value in ipairs({ ("x"):rep(65), {}, print, io.stdout, coroutine.create(collect) }) do
    values[#values + 1] = value
  end
  local bb, random = own_board(), random_tree.random(1)
  for _ = 1, 3000 do
    local key = random:pick({ "a", "b", "other", ("long"):rep(20), "Capital", "" })
    local value = values[random:between(1, #values + 1)]
    bb[key] = value
    assert(rawequal(bb[key], value) and rawequal(bb:Get(key), value), key)
    spec.equal(tostring(bb[key]), tostring(value))
  end
  bb.a = 0 / 0
  assert(bb.a ~= bb.a)
end)

-- The tree copies and clears keys too, so the engine takes and drops holds among the quick writes.
local function churn(seed, key_count)
  local alive, random, keys = setmetatable({}, { __mode = "v" }), random_tree.random(seed), {}
  for number = 1, key_count do
    keys[number] = string.char(96 + number)
  end
  alive[0] = {}
  local tree = bt.Sequencer():Add(bt.Compute("a", "b"), bt.Compute("b", "nil"))
  local agent = tree:Spawn(nil, { blackboard = { a = alive[0], c = alive[0] } })
  local bb, held = agent.blackboard, { a = 0, c = 0 }
  for step = 1, 1500 do
    local key, other = random:pick(keys), random:pick(keys)
    local choice = random:between(1, 12)
    if choice <= 6 then
      bb[key], held[key] = alive[held[other]], held[other]
    elseif choice == 7 then
      bb[key], held[key] = random:pick({ step, false, "text" }), nil
    elseif choice == 8 then
      bb[key], held[key] = nil, nil
    elseif choice == 9 then
      agent:Tick()
      held.a, held.b = held.b, nil
    else
      alive[step] = step % 5 == 0 and coroutine.create(collect) or {}
      bb[key], held[key] = alive[step], step
    end
    if step == 1300 then
      bb:Watch("unused", collect)
    end
    if step % 50 == 0 then
      collect()
      local wanted = {}
      for name, number in pairs(held) do
        assert(alive[number] and bb[name] == alive[number], "lost " .. name)
        wanted[number] = true
      end
      for number in pairs(alive) do
        assert(wanted[number], "kept " .. number)
      end
    end
  end
end

test("a board keeps exactly the tables that it holds, however they were written", function()
  for seed, key_count in ipairs({ 3, 6, 9, 20 }) do
    churn(seed, key_count)
  end
end)

test("a quick write wakes the agent that reads the key", function()
  local world, seen = bt.World(), 0
  local tree = bt.ReactiveSelector():Add(
    bt.Do(function()
      seen = seen + 1
    end):When("hp < 1"),
    bt.Idle()
  )
  local bb = world:Spawn(tree, nil, { blackboard = { hp = 1 } }).blackboard
  for step = 1, 300 do
    bb.hp = step % 3
    world:Tick()
  end
  spec.equal(seen, 100)
end)

test("a wrong key or type is still an error at the writer's line", function()
  local bb = own_board(bt.Idle():Keys({ hp = "number" }))
  for step = 1, 200 do
    bb.hp = step
  end
  for _, case in ipairs({ { "hp", "full" }, { "hp", {} }, { "hq", 1 }, { 1, 1 } }) do
    for _ = 1, 2 do
      local ok, message = pcall(function()
        bb[case[1]] = case[2]
      end)
      assert(not ok)
      spec.contains(message, "board_test.lua:")
    end
  end
  spec.equal(bb.hp, 200)
end)

test("more keys than are remembered all keep their values", function()
  local bb = own_board()
  for round = 1, 2 do
    for number = 1, 5000 do
      bb["key" .. number] = (bb["key" .. number] or 0) + number
      spec.equal(bb["key" .. number], round * number)
    end
  end
end)
