-- The public operations, for the benchmark of growth. `prepare(n)` sets up a job of size n, and
-- returns the function that does it.
local bt = require("tickwood")

local operations = {}

local function operation(name, size, prepare)
  operations[#operations + 1] = { name = name, size = size, prepare = prepare }
end

local function nothing() end

local function times(n, step)
  return function()
    for index = 1, n do
      step(index)
    end
  end
end

local function wide_tree(n)
  local tree = bt.Parallel("all")
  for index = 1, n do
    tree:Add(bt.Sequencer("group" .. index):Add(bt.Wait(9):Name("wait"):When("hp > 0")))
  end
  return tree
end

local function wide_agent(n, tree)
  local agent = (tree or wide_tree(n)):Spawn(nil, { blackboard = { hp = 1 } })
  agent:Tick()
  return agent
end

local GUARDED = bt.Idle():While("not alarm")

local function crowd(n, tree, options)
  local world = bt.World({ blackboard = { kills = 0 } })
  for index = 1, n do
    world:Spawn(tree or GUARDED, nil, options and options(index))
  end
  world:Tick()
  return world, world:Agents()
end

local function filled_board(n)
  local board = bt.Blackboard()
  for index = 1, n do
    board["key" .. index] = index
  end
  return board
end

-- Building

operation("Add to one parent", 1000, function(n)
  local parent, leaf = bt.Sequencer(), bt.Idle()
  return times(n, function()
    parent:Add(leaf)
  end)
end)
operation("Add a large subtree to many parents", 300, function(n)
  local root, shared, parents = bt.Selector(), wide_tree(n), {}
  for index = 1, n do
    parents[index] = bt.Sequencer()
    root:Add(parents[index])
  end
  return times(n, function(index)
    parents[index]:Add(bt.Inverter():Add(shared))
  end)
end)
operation("Add elsewhere, between uses of a tree", 300, function(n)
  local tree, other = wide_tree(n), bt.Sequencer()
  tree:Agent()
  return times(n, function()
    other:Add(nothing)
    tree:Agent()
  end)
end)
operation("State and Transition, then Spawn", 200, function(n)
  return function()
    local machine = bt.StateMachine()
    for index = 1, n do
      machine:State("s" .. index, bt.Idle()):Transition("s" .. index, "s" .. index % n + 1, "go")
    end
    machine:Spawn()
  end
end)

-- Each of these takes a large tree.
for _, job in ipairs({
  { "Spawn a large tree", "Spawn" },
  { "Draw a large tree", "Draw" },
  { "Lint a large tree", bt.Lint },
  {
    "Dump and Parse a large tree",
    function(tree)
      return bt.Parse(bt.Dump(tree))
    end,
    "tickwood.json",
  },
  {
    "Replace in a large tree",
    function(tree)
      return tree:Replace({ group1 = bt.Idle() })
    end,
  },
}) do
  if not job[3] or pcall(require, job[3]) then
    operation(job[1], 200, function(n)
      local tree = wide_tree(n)
      return function()
        return (type(job[2]) == "string" and tree[job[2]] or job[2])(tree)
      end
    end)
  end
end

-- One agent with a large tree

local function on_wide_agent(name, size, work)
  operation(name, size, function(n)
    local agent = wide_agent(n)
    return function()
      work(agent, n)
    end
  end)
end

on_wide_agent("Tick, Halt and Reset a large tree", 500, function(agent)
  for _ = 1, 10 do
    agent:Halt()
    agent:Tick()
    agent:Reset()
    agent:Tick()
  end
end)
on_wide_agent("Running, and Status of each path", 300, function(agent)
  for _, path in ipairs(agent:Running({ paths = true })) do
    agent:Status(path)
  end
end)
on_wide_agent("Save and Restore a large tree", 300, function(agent)
  agent:Restore(agent:Save(nil, { text = true }))
end)
on_wide_agent("Trace, History, Explain and Draw", 100, function(agent, n)
  agent:Trace({ capacity = n * 20 }):Tick()
  return agent:History(), agent:Explain("group1"), agent:Draw()
end)
operation("Reload a large tree", 300, function(n)
  local agent, edited = wide_agent(n), wide_tree(n + 1)
  edited:Spawn()
  return function()
    agent:Reload(edited)
  end
end)
operation("Send a burst, and Await it", 2000, function(n)
  local agent = bt.Coroutine(function()
    while bt.Await("a") and bt.Await("b") do
      bt.Self():Random()
    end
  end):Spawn()
  return function()
    for index = 1, n do
      agent:Send(index * 2 <= n and "a" or "b", index)
    end
    agent:Tick()
  end
end)

-- Blackboards

operation("Set, Get and clear keys", 2000, function(n)
  return function()
    local board = filled_board(n)
    for index = 1, n do
      board:Set("key" .. index, not board:Get("key" .. index) or nil)
    end
  end
end)
operation("Keys and Pairs", 2000, function(n)
  local board = filled_board(n)
  return function()
    board:Keys()
    for key in board:Pairs() do
      board:Has(key)
    end
  end
end)
operation("Watch each key, write it, and cancel", 1000, function(n)
  local board, cancels = bt.Blackboard(), {}
  return function()
    for index = 1, n do
      cancels[index] = board:Watch("key" .. index, nothing)
    end
    for index = 1, n do
      board["key" .. index] = index
      cancels[index]()
    end
  end
end)
operation("Write a key that one of a crowd watches", 1000, function(n)
  local world, agents = crowd(n)
  for index, agent in ipairs(agents) do
    agent.blackboard:Watch("key" .. index, nothing)
  end
  return times(n, function(index)
    world.blackboard["key" .. index] = index
  end)
end)
operation("Write a key that no Scope's watcher wants", 1000, function(n)
  local watching = bt.Do(function(_, bb)
    bb:Watch("target", nothing)
  end)
  local world = crowd(n, bt.Scope({ target = "enemy" }):Add(watching))
  return times(n, function(index)
    world.blackboard.kills = index
  end)
end)
operation("Sharers write a key that their Scope watches", 500, function(n)
  local writing = bt.Do(function(_, bb)
    bb:Watch("step", nothing)
    bb.step = (bb.step or 0) + 1
  end)
  local options = { blackboard = bt.Blackboard() }
  local world = crowd(n, bt.Scope({}):Add(writing), function()
    return options
  end)
  return function()
    world:Tick()
  end
end)
operation("Write keys that no Subtree reads", 1000, function(n)
  local world = crowd(n, bt.Scope({}):Add(bt.Subtree("'guard'", { guard = GUARDED })))
  return times(n, function(index)
    world.blackboard["key" .. index] = index
  end)
end)
operation("SetParent of each agent", 1000, function(n)
  local world, agents = crowd(n)
  local squad = bt.Blackboard(nil, world.blackboard)
  return times(n, function(index)
    agents[index].blackboard:SetParent(squad)
  end)
end)
for _, sharing in ipairs({ "inherit", "share" }) do
  operation(("Agents bump a key that they %s"):format(sharing), 1000, function(n)
    local world, board = bt.World(), bt.Blackboard({ kills = 0 })
    local function bump()
      board.kills = board.kills + 1
    end
    local trees = { bt.Do(bump):When("kills >= 0"), bt.Idle():While("kills >= 0"), GUARDED }
    for index = 1, n do
      local squad = sharing == "inherit" and bt.Blackboard(nil, board)
      world:Spawn(trees[index % 3 + 1], nil, squad and { parent = squad } or { blackboard = board })
    end
    return times(3, function()
      world:Tick()
    end)
  end)
end
operation("Running leaves bump a key, for 300 frames", 30, function(n)
  local board
  local tree = bt.Action(function()
    if board then
      board.kills = board.kills + 1
    end
    return bt.RUNNING
  end)
  local world = crowd(n, tree:While("kills >= 0"))
  board = world.blackboard
  return times(300, function()
    world:Tick()
  end)
end)

-- Worlds

local function on_each_agent(name, work)
  operation(name, 1000, function(n)
    local world, agents = crowd(n)
    return function()
      for _, agent in ipairs(agents) do
        work(agent, world)
      end
      world:Tick()
    end
  end)
end

on_each_agent("Destroy, Spawn and bump a key", function(agent, world)
  agent:Destroy()
  world:Spawn(GUARDED)
  world.blackboard.alarm = not world.blackboard.alarm
end)
on_each_agent("SetInterval and Wake", function(agent)
  agent:SetInterval(5)
  agent:Wake()
end)
on_each_agent("Pause, Resume and Send", function(agent)
  agent:Pause()
  agent:Resume()
  agent:Send("noise")
end)
on_each_agent("Save, Restore and Reload each agent", function(agent)
  agent:Restore(agent:Save())
  agent:Reload(GUARDED)
end)
operation("Tick with a budget, a round of turns", 1000, function(n)
  local world, budget = crowd(n), { max_agents = 10 }
  return times(n / 10, function()
    world:Tick(1, budget)
  end)
end)
operation("world:Send to paused agents, and resume", 300, function(n)
  local world, agents = crowd(100)
  return function()
    for _, method in ipairs({ "Pause", "Resume" }) do
      for _, agent in ipairs(agents) do
        agent[method](agent)
      end
      for _ = 1, n do
        world:Send("noise", {})
        world:Tick()
      end
    end
  end
end)
operation("world:Reload of each of many trees", 200, function(n)
  local world, trees = bt.World(), {}
  for index = 1, n do
    trees[index] = bt.Wait(index)
    world:Spawn(trees[index])
  end
  return times(n, function(index)
    world:Reload(trees[index], GUARDED)
  end)
end)
operation("world:Save, and a quick load", 500, function(n)
  local world, agents = crowd(n, nil, function(index)
    return { name = "npc" .. index }
  end)
  local function spawn()
    return GUARDED
  end
  return function()
    local save = world:Save()
    for index = 1, n, 2 do
      agents[index]:Destroy()
      world:Spawn(GUARDED)
    end
    world:Restore(save, nil, { spawn = spawn })
  end
end)
operation("world:Agents and world:Destroy", 1000, function(n)
  local world = crowd(n)
  return function()
    world:Agents()
    world:Destroy()
  end
end)

return operations
