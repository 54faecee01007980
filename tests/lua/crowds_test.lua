-- Shared blackboards, watchers and events among many agents. The benchmark of growth times them.
local bt = require("tickwood")
local helpers = require("binding.helpers")
local spec = require("support.spec")

local test, equal, raises = spec.test, spec.equal, spec.raises

local function nothing() end

local KEYS = { "a", "b", "c" }

-- Boards change their parents, and agents their trees, while keys are written at every level.
local function play_family(seed, shortcuts)
  local dice, log = bt.Idle():Spawn(nil, { seed = seed }), {}
  local function pick(list)
    return list[dice:Random(#list)]
  end
  local world = bt.World({ blackboard = { a = 0, b = 0, c = 0 } })
  local boards, agents, trees, cancels = { world.blackboard }, {}, {}, { nothing }
  for index = 2, 4 do
    boards[index] = bt.Blackboard(nil, boards[dice:Random(index - 1)])
  end
  local function write()
    pick(boards)[pick(KEYS)] = pick({ 1, 2, 3 })
  end
  for index, key in ipairs(KEYS) do
    trees[index] = bt.ReactiveSelector():Add(bt.Idle():While(key .. " == 1"):Name("on"), bt.Idle())
  end
  trees[4] = bt.Do("on", write)
  trees[5] = bt.Scope({ x = "b" }):Add(bt.Idle():While("x ~= 2"):Name("on"))
  local function spawn(index)
    agents[index] =
      world:Spawn(pick(trees), nil, { [pick({ "parent", "blackboard" })] = pick(boards) })
  end
  local function watch()
    local board, key = pick({ pick(boards), pick(agents).blackboard }), pick(KEYS)
    local record = { board = board, key = key, heard = board:Get(key) }
    local cancel = board:Watch(key, function(new)
      record.heard = new
    end)
    cancels[#cancels + 1] = function()
      cancel()
      record.board = nil
    end
    return record
  end
  for index = 1, 8 do
    spawn(index)
  end
  local records = {}
  local moves = {
    write,
    write,
    function()
      pcall(
        boards[1].SetParent,
        boards[dice:Random(2, 4)],
        pick({ pick(boards), world.blackboard })
      )
    end,
    function()
      pick(agents):Reload(pick(trees))
    end,
    function()
      records[#records + 1] = watch()
    end,
    function()
      pick(cancels)()
    end,
  }
  for _ = 1, 150 do
    pick(moves)()
    for _, agent in ipairs(shortcuts and {} or agents) do
      agent:Send("walk")
    end
    world:Tick()
    for _, agent in ipairs(agents) do
      log[#log + 1] = agent:Status("on")
    end
    for _, record in ipairs(records) do
      assert(not record.board or record.heard == record.board:Get(record.key), "seed " .. seed)
    end
  end
  return table.concat(log, " ")
end

test("sleepers and watchers hear of every write above them, however the family changes", function()
  for seed = 1, 40 do
    assert(play_family(seed, true) == play_family(seed, false), "seed " .. seed)
  end
end)

-- Subtrees change their trees, and Reload the Scopes around them, while keys are written.
local function play_scopes(seed, shortcuts)
  local dice, log = bt.Idle():Spawn(nil, { seed = seed }), {}
  local function pick(list)
    return list[dice:Random(#list)]
  end
  local world = bt.World({ blackboard = { a = 0, b = 0, c = 0 } })
  local agents, boards, records = {}, { world.blackboard }, {}
  local function write()
    pick({ world.blackboard, pick(boards) })[pick(KEYS)] = pick({ 1, 2, 3 })
  end
  local function scope(child)
    local options = { unmapped = pick({ "private", "inherit", "share" }) }
    return bt.Scope({ [pick(KEYS)] = pick(KEYS) }, options):Add(child)
  end
  local function sleeper()
    return bt.Idle():While(pick(KEYS) .. " ~= 1")
  end
  local watcher = bt.Do(function(_, bb)
    local record = { board = bb, key = pick(KEYS) }
    record.heard = bb[record.key]
    records[#records + 1], boards[#boards + 1] = record, bb
    bb:Watch(record.key, function(new)
      record.heard = new
    end)
  end)
  local inner = { sleeper(), sleeper(), scope(sleeper()), scope(sleeper()) }
  local lasting = scope(bt.Sequencer():Add(watcher, bt.Idle()))
  local function tree()
    local chosen = bt.Subtree("on", function()
      return pick(inner)
    end)
    local kept = bt.Subtree("kept", function()
      return lasting
    end)
    local watching = scope(bt.Sequencer():Add(watcher, kept)):Name("watching")
    return scope(bt.Race():Add(scope(chosen), watching))
  end
  local trees, shared = { tree(), tree(), tree() }, bt.Blackboard(nil, world.blackboard)
  for index = 1, 3 do
    agents[index] = world:Spawn(pick(trees), nil, { blackboard = index > 1 and shared or nil })
  end
  for _ = 1, 60 do
    if dice:Random(6) == 1 then
      pick(agents):Reload(pick(trees))
    end
    write()
    for _, agent in ipairs(shortcuts and {} or agents) do
      agent:Send("walk")
    end
    for _, record in ipairs(records) do
      assert(record.heard == record.board[record.key], "seed " .. seed)
    end
    world:Tick()
    for _, agent in ipairs(agents) do
      log[#log + 1] = agent:Status("on")
    end
  end
  return table.concat(log, " ")
end

test("Subtrees and watchers under Scopes hear of a key by whatever name it has outside", function()
  for seed = 1, 40 do
    assert(play_scopes(seed, true) == play_scopes(seed, false), "seed " .. seed)
  end
end)

test("an error names the watcher at fault once, however many set it off", function()
  for fault, wording in pairs({
    loop = "a watcher of 'a' has set itself off 32 times over",
    raise = 'a watcher of "b" raised an error: boom',
  }) do
    local board = bt.Blackboard()
    board:Watch("a", function(new)
      board.b = new + 1
    end)
    board:Watch("b", function(new)
      board.a = fault == "loop" and new + 1 or error("boom", 0)
    end)
    local _, message = pcall(board.Set, board, "a", 1)
    equal(message:sub(1, #wording), wording)
    equal(select(2, message:gsub("a watcher of", "")), 1)
  end
end)

test("watchers that set each other off end at once, and work again afterwards", function()
  for _, shape in ipairs({ { 1, 4 }, { 1, 20 }, { 5, 3 }, { 150, 2 } }) do
    for _, call in ipairs({ pcall, assert }) do
      -- The long ring reaches the C stack's limit, where Lua would skip the garbage's finalizers.
      helpers.collect()
      local key_count, per_key = shape[1], shape[2]
      local board, calls, looping, heard = bt.Blackboard(), 0, true, nil
      for index = 1, key_count do
        local function bump()
          board:Set("key" .. index % key_count + 1, calls)
        end
        for _ = 1, per_key do
          board:Watch("key" .. index, function()
            calls = calls + 1
            if looping and calls < 1e5 then
              call(call == pcall and bump or bump() or true)
            end
          end)
        end
      end
      board:Watch("key1", function(new)
        heard = new
      end)
      local ok = pcall(board.Set, board, "key1", -1)
      equal({ ok, heard }, { call == pcall, board.key1 })
      assert(calls <= 5000, calls .. " calls")
      calls, looping = 0, false
      board.key1 = "again"
      equal(calls, per_key)
    end
  end
end)

test("an agent sees its own events and the world's in the order they were sent", function()
  local world, seen = bt.World(), {}
  local tree = bt.Coroutine(function(name)
    while true do
      local payload = bt.Await("note")
      seen[name] = (seen[name] or "") .. payload
    end
  end)
  local early, paused = world:Spawn(tree, "early"), world:Spawn(tree, "paused")
  paused:Pause()
  paused:Send("note", "a")
  world:Send("note", "B")
  local late = world:Spawn(tree, "late")
  world:Send("note", "C")
  world:Tick()
  paused:Send("note", "d")
  late:Send("note", "e")
  world:Send("note", "F")
  early:Send("note", "g")
  paused:Resume()
  world:Tick()
  equal(seen, { early = "BCFg", paused = "aBCdF", late = "CeF" })
end)

test("paused agents share one copy of a world's events, and give it back", function()
  local world, payloads, count = bt.World(), helpers.weak(), 0
  local tree = bt.Coroutine(function()
    while bt.Await("noise").loud do
      count = count + 1
    end
  end)
  for _ = 1, 100 do
    world:Spawn(tree):Pause()
  end
  helpers.collect()
  local before = bt.Memory()
  helpers.apart(function()
    for index = 1, 2000 do
      local payload = { loud = true }
      payloads[index] = payload
      world:Send("noise", payload)
      world:Tick()
    end
  end)
  helpers.collect()
  assert(bt.Memory() - before < 2000 * 150, "bytes: " .. bt.Memory() - before)
  for _, agent in ipairs(world:Agents()) do
    agent:Resume()
  end
  world:Tick()
  world:Destroy()
  helpers.collect()
  equal({ count, next(payloads) }, { 100 * 2000 })
end)

test("past a million waiting events, Send is an error and sends nothing", function()
  local world = bt.World()
  local paused = world:Spawn(bt.Idle(), nil, { name = "sleeper" })
  paused:Pause()
  for _ = 1, 500000 do
    paused:Send("noise")
    world:Send("noise")
  end
  local other = world:Spawn(bt.WaitFor("noise"))
  for _, subject in ipairs({ paused, world }) do
    raises(function()
      subject:Send("noise")
    end, "crowds_test.lua:", "1000000 events", "resume")
  end
  paused:Resume()
  world:Tick()
  equal(other:Status(), "running")
  world:Send("noise")
end)

test("memory comes back after a burst of events or of keys", function()
  helpers.collect()
  local before, agent = bt.Memory(), bt.Idle():Spawn()
  for _, value in ipairs({ 1, false }) do
    for index = 1, 20000 do
      agent.blackboard["key" .. index] = value or nil
      agent:Send("noise", index)
    end
    agent:Tick()
  end
  assert(bt.Memory() - before < 2 ^ 15, "bytes: " .. bt.Memory() - before)
end)

test("world:Reload finds its agents after spawns, deaths and other reloads", function()
  local world, a, b, c = bt.World(), bt.Wait(1), bt.Wait(2), bt.Wait(3)
  local agents = { world:Spawn(a), world:Spawn(b), world:Spawn(a) }
  equal({ world:Reload(c, a), world:Reload(a, b), world:Reload(a, c) }, { 0, 2, 0 })
  agents[1]:Destroy()
  equal(world:Reload(b, b), 2)
  agents[2]:Reload(c)
  equal({ world:Reload(b, a), world:Reload(c, a) }, { 1, 1 })
  world:Spawn(a)
  equal(world:Reload(a, c), 3)
end)
