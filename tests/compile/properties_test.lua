-- Generated code changes no call, status, value or message. Each random game is played with
-- `shortcuts = false` and then on generated code. TICKWOOD_SEEDS sets how many.
local bt = require("tickwood")
local core = require("tickwood.core")
local random_tree = require("support.random_tree")
local support = require("compile.support")

local SEEDS = tonumber(os.getenv("TICKWOOD_SEEDS")) or 40
local AGENTS, FRAMES = 5, 80

local calls = { all = 0, in_code = 0 }

local function statuses(agent)
  local list = {}
  for number = 1, #core.outline(core.program(agent)) do
    list[number] = core.status(agent, number):sub(1, 1)
  end
  return table.concat(list)
end

local function note(game, ...)
  game.log[#game.log + 1] = table.concat({ ... }, " ")
end

local function attempt(game, fn, ...)
  local ok, result = pcall(fn, ...)
  note(game, tostring(ok), (tostring(result):match("[^\n]*"):gsub("0x%x+", "")))
end

local function method(name, ...)
  local argument = ...
  return function(game, agent)
    attempt(game, agent[name], agent, argument)
  end
end

-- What a function may do to its own agent, or to another.
local MEDDLES = {
  function(game, agent)
    attempt(game, statuses, agent)
  end,
  function(game, agent)
    attempt(game, function()
      return table.concat(agent:Running(), ",") .. agent:Time() .. agent:Random(100)
    end)
  end,
  function(game, agent)
    attempt(game, function()
      agent.blackboard[game.random:pick({ "a", "b" })] = game.random:between(0, 3)
    end)
  end,
  function(game, agent)
    attempt(game, agent.Reload, agent, game.tree)
  end,
  function(game, agent)
    attempt(game, agent.Trace, agent, game.random:percent(30))
  end,
  function(game, agent)
    if game.random:percent(20) then
      attempt(game, agent.Destroy, agent)
      game.spawn()
    end
  end,
  function(game, agent)
    attempt(game, agent[game.random:percent(30) and "Pause" or "Resume"], agent)
  end,
  function(game, agent)
    attempt(game, agent.SetInterval, agent, game.random:percent(20) and 0.5 or 0)
  end,
  function(game)
    game.top.c = game.random:between(0, 3)
  end,
  function(game)
    return game.world and game.world:Send("pong", 1)
  end,
  function(game)
    attempt(game, coroutine.yield)
  end,
  function()
    error("planned fault")
  end,
  function()
    error("planned fault, blamed on the caller", 2)
  end,
  function()
    error(setmetatable({}, {
      __tostring = function()
        return "planned fault, as a table"
      end,
    }))
  end,
  method("Time"),
  method("Halt"),
  method("Reset"),
  method("Send", "ping"),
  method("Tick", 0.25),
}

local function act(actor, what)
  local game = rawget(actor, "game")
  calls.all, calls.in_code = calls.all + 1, calls.in_code + (support.in_code() and 1 or 0)
  note(game, actor.number, what)
  if game.random:between(1, 1000) <= game.unrest then
    local target = game.random:percent(60) and bt.Self() or game.random:pick(game.agents)
    local meddle = game.random:pick(MEDDLES)
    return meddle, game, target
  end
end

local function comparable()
  return true
end

-- Odd results and fields, which only the engine may judge.
local ODD = { "error", "running", "failure", "success", "7", 0, 0 / 0 }
ODD[#ODD + 1] = setmetatable({}, { __lt = comparable, __le = comparable, __add = comparable })

-- Answers stay the same for many ticks, as they do in a game.
local function mood(actor, name, answers)
  local game, moods = actor.game, actor.moods
  if game.random:between(1, 1000) <= game.unrest / 3 then
    return game.random:percent(80) and game.random:pick(ODD) or nil
  elseif moods[name] == nil or game.random:percent(8) then
    moods[name] = game.random:pick(answers)
  end
  return moods[name]
end

local function callback(name, answers, arity)
  local function answer(actor, detail)
    local meddle, game, target = act(actor, name .. " " .. detail)
    if meddle then
      meddle(game, target)
    end
    return mood(actor, name, answers)
  end
  return ({
    function(actor)
      return (answer(actor, ""))
    end,
    function(actor, bb, third, state)
      local shown = type(state) == "table" and "table" or tostring(state)
      return (answer(actor, ("%s %s %s"):format(tostring(bb.a), tostring(third), shown)))
    end,
  })[arity]
end

local FIELD = callback("field", { 0, 1, 2, 2.5, 300 }, 1)
bt.Functions({ sense = callback("sense", { 0, 1, 3 }, 1) })

local Actor = {
  __index = function(actor, key)
    return key == "feel" and FIELD or (FIELD(actor))
  end,
}

local EXPRESSIONS = {
  "actor.x < 2",
  "1 <= actor.x",
  "actor.x == 1",
  "actor.x > actor.y / 2",
  "actor.x < 1 or actor.y > 1 and sense(actor) ~= 0",
  "not (actor:feel() + a >= 3)",
  "(a > 1 and actor.x or actor.y) * 2 < max(actor.z, b, 1)",
  "#actor.list > actor.list[1] - abs(-actor.x)",
  "clamp(actor.x, 1, 2) % (actor.y + 0) == 0",
  "a < actor.x or sense(actor, b) > 0",
  "a and sense(actor, b) > c",
  "actor.x",
}

local function make_test(random, name)
  local choice = random:between(1, 10)
  return choice <= 5 and callback(name, { true, true, false, 7 }, random:percent(80) and 1 or 2)
    or choice <= 8 and random:pick(EXPRESSIONS)
    or ("%s > %d"):format(random:pick({ "a", "b", "c" }), random:between(0, 2))
end

local RUNS = { "running", "running", "running", "running", true, false }

local function make_waiting_leaf(random, name)
  local step, signal = callback(name, RUNS, 1), callback(name .. " signal", { 0 }, 1)
  return random:pick({
    bt.Async(name, function(actor, _, done)
      return step(actor) == true and done(true) or function()
        signal(actor)
      end
    end),
    bt.Coroutine(name, function(actor)
      while step(actor) == "running" do
        bt.Sleep(0.5)
      end
    end),
    bt.Subtree(name, "a > 1 and 'high' or 'low'", { high = bt.Action(step), low = bt.Wait(1) }),
    bt.Method("feel"):Name(name),
  })
end

local function make_leaf(random, name)
  local choice, arity = random:between(1, 12), random:percent(70) and 1 or 2
  if choice <= 3 then
    return bt.Action(name, callback(name, RUNS, arity))
  elseif choice <= 6 then
    local start, state = callback(name .. " start", { 0 }, arity), random:pick({ 1, 1, 2, 3, 4 })
    return bt.Action(name, {
      start = function(actor, bb)
        start(actor, bb)
        return ({ nil, {}, 5, "text" })[state]
      end,
      tick = callback(name, RUNS, arity),
      stop = callback(name .. " stop", { 0 }, arity),
    })
  elseif choice <= 9 then
    local test = make_test(random, name)
    return type(test) == "string" and bt.Check(test):Name(name) or bt.Condition(name, test)
  end
  if random:percent(30) then
    return make_waiting_leaf(random, name)
  end
  return choice == 10 and bt.Do(name, callback(name, RUNS, arity))
    or random:pick({ bt.Wait(1), bt.Wait("a"), bt.WaitFor("ping"), bt.Set("b", 1), bt.Idle() })
end

local function make_tree(random, name, depth)
  local choice = random:between(1, 20)
  local node
  local function child(index)
    return make_tree(random, name .. index, depth - 1)
  end
  if depth == 0 or depth < 3 and choice <= 5 then
    node = make_leaf(random, name)
  elseif choice <= 9 then
    node = random
      :pick({
        bt.Inverter(),
        bt.Timeout(2),
        bt.Delay(0.5),
        bt.Cooldown(2),
        bt.Cooldown(1, { after = "any" }),
        bt.Cooldown({ 1, 2 }),
        bt.Repeater(),
        bt.Retry(2),
        bt.Limiter(5),
        bt.Catch(),
        bt.Hold(callback(name .. " take", { true, true, false }, 1), callback(name, { 0 }, 1)),
        bt.Scope({ a = "b", b = "a", c = "c" }),
        bt.Service(1, callback(name, { 0 }, 2)),
      })
      :Add(child(1))
  elseif choice == 10 then
    node = bt.StateMachine():State("one", child(1)):State("two", child(2)):OnSuccess("one", "two")
    node:Transition("one", "two", make_test(random, name .. "t"))
    node:Transition("*", "one", make_test(random, name .. "u"))
  else
    local kinds = { "Selector", "Sequencer", "Parallel", "Race", "LoopSequencer", "RandomSelector" }
    local reactive = random:pick({ "ReactiveSelector", "ReactiveSelector", "ReactiveSequencer" })
    node = choice <= 12
        and bt.PrioritySelector({
          reactive = true,
          stickiness = random:pick({ 0, 1 }),
          min_time = random:pick({ 0, 1 }),
        })
      or bt[choice <= 17 and reactive or random:pick(kinds)]()
    for index = 1, random:between(1, 3) do
      local score = random:pick({
        1,
        "a",
        "b > 1 and b",
        "actor.x",
        "actor.x > 0 and actor.y - a",
        callback(name .. index .. "p", { 0, 1, 2, false }, 1),
      })
      node:Add(choice <= 12 and child(index):Priority(score) or child(index))
    end
  end
  local modifier = random:pick({ "While", "While", "When", "PauseWhile" })
  node = random:percent(30) and node[modifier](node, make_test(random, name .. "m")) or node
  if node.Uninterruptible and random:percent(6) then
    return random:percent(50) and node:Uninterruptible()
      or node:OnHalt(make_leaf(random, name .. "c"))
  end
  return node
end

-- Too wide for all of its ways to be planned.
local function make_wide_tree(random)
  local is_parallel = random:percent(30)
  local root = is_parallel and bt.Parallel() or bt.ReactiveSelector()
  for index = 1, is_parallel and 9 or 24 do
    local name = "w" .. index
    local test = callback(name .. "m", { false, false, false, false, false, false, true }, 1)
    local leaf = random:percent(80) and bt.Action(name, callback(name, RUNS, 1))
      or make_leaf(random, name)
    root:Add(is_parallel and leaf or leaf:While(test))
  end
  return root
end

local function spawn(game, shortcuts, number)
  local actor = { game = game, number = number, moods = {}, list = { 1, 2 }, log = game.log }
  actor.meddle = function()
    local meddle, _, target = act(actor, "meddles")
    return meddle and meddle(game, target)
  end
  local options = { parent = game.top, seed = number, shortcuts = shortcuts, name = "a" .. number }
  function options.on_error(_, message)
    assert(not message:find("tickwood code", 1, true), message)
    -- The walk reads a field from a C function of its own, which the traceback shows.
    note(game, message:match("^[^\n]* in `[^\n]*") or (message:gsub("\n\t%[C%]: in %?", "")))
  end
  setmetatable(actor, Actor)
  game.agents[number] = game.world and game.world:Spawn(game.tree, actor, options)
    or game.tree:Spawn(actor, options)
  return game.agents[number]
end

local TABLES = {
  encode = function()
    return "table"
  end,
  decode = function()
    return {}
  end,
}

local function save_or_load(game, frame, shortcuts)
  local function respawn(name)
    return spawn(game, shortcuts, tonumber(name:sub(2)))
  end
  if frame % 30 == 5 then
    game.save = game.world:Save(TABLES)
  elseif frame % 30 == 25 then
    attempt(game, game.world.Restore, game.world, game.save, TABLES, { spawn = respawn })
    game.spawn()
  end
end

local function play(tree, seed, route, shortcuts)
  local random = random_tree.random(seed)
  local game = { tree = tree, random = random, log = {}, agents = {} }
  game.unrest = random:pick({ 0, 5, 40 })
  game.top, game.world = bt.Blackboard(random_tree.values()), route ~= "alone" and bt.World() or nil
  function game.spawn()
    spawn(game, shortcuts, #game.agents + 1)
  end
  for _ = 1, AGENTS do
    game.spawn()
  end
  for index, frame in ipairs(random_tree.inputs(seed, FRAMES)) do
    local chosen = random:pick(game.agents)
    if chosen:Alive() then
      random_tree.apply(frame, chosen)
    end
    note(game, "frame", index)
    if route == "quick loads" then
      save_or_load(game, index, shortcuts)
    end
    if game.world then
      local budget = route == "budgets" and random:percent(30) and { max_agents = 3 } or nil
      game.world:Tick(frame.dt, budget)
    end
    for number = 1, #game.agents do
      local agent = game.agents[number]
      if agent:Alive() and not game.world then
        note(game, agent:Tick(frame.dt))
      end
      -- Looking at an agent might put it right, so half of the games look only at the end.
      if agent:Alive() and (seed % 2 == 0 or index == FRAMES) then
        note(game, random_tree.observe(agent))
      end
    end
  end
  for _, agent in ipairs(game.agents) do
    local saved, text = pcall(agent.Save, agent, nil, { text = true })
    note(game, saved and text or "no save")
  end
  return game.log
end

local function compare(make, route, share, seeds)
  calls.all, calls.in_code = 0, 0
  for seed = 1, seeds or SEEDS do
    local tree, logs = make(seed), {}
    -- One line of this file is in every traceback, and a yield has somewhere to go.
    for index, shortcuts in ipairs({ false, true }) do
      logs[index] = coroutine.wrap(play)(tree, seed, route, shortcuts)
    end
    support.expect_same_log(logs[2], logs[1], ("seed %d\n%s"):format(seed, tostring(tree)))
  end
  local reached = calls.in_code / (calls.all / 2)
  assert(
    reached > share or not support.makes_code,
    "too few calls from generated code: " .. reached
  )
end

for _, route in ipairs({ "world", "budgets", "quick loads", "alone" }) do
  support.test("trees as games write them play the same on generated code: " .. route, function()
    compare(function(seed)
      return make_tree(random_tree.random(seed), "n", 3)
    end, route, 0.15)
  end)

  support.test("wide trees play the same on generated code: " .. route, function()
    compare(function(seed)
      return make_wide_tree(random_tree.random(seed))
    end, route, 0.05, SEEDS / 8)
  end)

  support.test("trees of every kind play the same on generated code: " .. route, function()
    compare(function(seed)
      return (random_tree.new(seed, { errors = true, depth = 2 }))
    end, route, 0.05)
  end)
end
