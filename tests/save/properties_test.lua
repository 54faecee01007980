local bt = require("tickwood")
local random_tree = require("support.random_tree")
local spec = require("support.spec")

local test, equal = spec.test, spec.equal
local SEEDS = tonumber(os.getenv("TICKWOOD_SEEDS")) or 60

-- A saved Coroutine starts afresh, which no run without a save would do.
local RESUMABLE = { without = { Coroutine = true } }

local function ignore() end

local function spawn(tree, actor, parent, seed)
  return tree:Spawn(actor, { parent = parent, seed = seed, on_error = ignore })
end

local function without_resumes(log)
  local lines = {}
  for _, line in ipairs(log) do
    lines[#lines + 1] = not line:find("^resume") and line or nil
  end
  return lines
end

-- A restored run that is halted before its next tick has not started, so it gets no stop.
local function assert_same_run(restored, plain, note)
  local at = 1
  restored = without_resumes(restored)
  for index, line in ipairs(plain) do
    if restored[at] == line then
      at = at + 1
    elseif not line:find("^stop") then
      equal(restored[at], line, ("%s, line %d"):format(note, index))
    end
  end
  equal(at, #restored + 1, note)
end

-- `between(agent, spawn_again)` gives the agent for the next tick.
local function run_agent(tree, seed, between)
  local actor, parent = random_tree.actor(), bt.Blackboard(random_tree.values())
  local agent = spawn(tree, actor, parent, seed)
  for _, frame in ipairs(random_tree.inputs(seed, 30)) do
    random_tree.apply(frame, agent)
    agent = between(agent, function()
      return spawn(tree, actor, parent, 0)
    end)
    agent:Tick(frame.dt)
    actor.log[#actor.log + 1] = random_tree.observe(agent)
  end
  return actor.log
end

local function as_it_is(subject)
  return subject
end

local function through_a_save(subject, make_again)
  local save, fresh = subject:Save(), make_again()
  fresh:Restore(save)
  assert(fresh:Save() == save, "the save of what was restored differs")
  return fresh
end

test("restoring into a fresh agent at every tick gives the same run as never saving", function()
  for seed = 1, SEEDS do
    local tree = random_tree.new(seed, { without = RESUMABLE.without, shared = seed % 3 == 0 })
    local restored = run_agent(tree, seed, through_a_save)
    assert_same_run(restored, run_agent(tree, seed, as_it_is), "seed " .. seed)
  end
end)

test("without hooks, not a line differs, even after errors", function()
  local without = { Coroutine = true, Custom = true }
  for seed = 1, SEEDS do
    local tree = random_tree.new(seed, { without = without, hooks = false, errors = true })
    equal(run_agent(tree, seed, through_a_save), run_agent(tree, seed, as_it_is), "seed " .. seed)
  end
end)

test("reloading the same tree at every tick changes nothing", function()
  for seed = 1, SEEDS do
    local tree = random_tree.new(seed, { shared = seed % 2 == 0, errors = seed % 3 == 0 })
    local function reload(agent)
      agent:Reload(tree:Name(tree.name or "root"))
      return agent
    end
    tree = tree:Name(tree.name or "root")
    equal(run_agent(tree, seed, reload), run_agent(tree, seed, as_it_is), "seed " .. seed)
  end
end)

local function run_world(seed, between)
  local actor, trees = random_tree.actor(), {}
  for index = 1, 2 do
    local options = { without = RESUMABLE.without, quiet = index == 1, depth = 3 }
    trees[index] = random_tree.new(seed * 2 + index, options)
  end
  local function build()
    local world = bt.World({ blackboard = random_tree.values(), seed = seed, on_error = ignore })
    for index = 1, 5 do
      world:Spawn(trees[index % 2 + 1], actor, { interval = index > 3 and 0.6 or nil })
    end
    return world
  end
  local world = build()
  for index, frame in ipairs(random_tree.inputs(seed, 30)) do
    random_tree.apply(frame, world:Agents()[index % 5 + 1])
    world = between(world, build)
    world:Tick(frame.dt, { max_agents = seed % 2 == 0 and index % 7 > 1 and 2 or nil })
    for _, agent in ipairs(world:Agents()) do
      actor.log[#actor.log + 1] = random_tree.observe(agent)
    end
  end
  return actor.log
end

test("so does restoring into a fresh world, with intervals and budgets", function()
  for seed = 1, SEEDS / 3 do
    assert_same_run(run_world(seed, through_a_save), run_world(seed, as_it_is), "seed " .. seed)
  end
end)

-- Edits descriptions in place: moves, drops, wraps and swaps in subtrees.
local function edited(tree, random, donor)
  local function copy(node, into)
    local twin = node.name and node:Name(node.name) or node:Name("x")
    twin.name, twin.compiled = node.name, nil
    into[#into + 1] = twin
    for index, child in ipairs(twin.children) do
      twin.children[index] = copy(child, into)
    end
    return twin
  end
  local nodes, spares = {}, {}
  local root = copy(tree, nodes)
  copy(donor, spares)
  for _ = 1, random:between(1, 3) do
    local node = random:pick(nodes)
    local children, choice = node.children, random:between(1, 5)
    local at = children[1] and random:between(1, #children)
    local listed = at and not node.states and (#children > 1 or node.kind:find("Se[lq]"))
    if listed and choice == 1 then
      table.insert(children, random:between(1, #children), random:pick(spares))
    elseif listed and choice == 2 and #children > 1 then
      local taken = table.remove(children, at)
      children[#children + 1] = random:percent(50) and taken or nil
    elseif at and choice == 3 and children[at].children[1] then
      children[at] = random:pick(children[at].children)
    elseif at then
      local kind = random:pick({ "Sequencer", "Parallel", "RandomSelector", "Retry", "Catch" })
      children[at] = (random:percent(30) and bt.Delay(1) or bt[kind]()):Add(children[at])
    end
    -- Unnamed ancestors leave a node's path as it was, so that runs cross from branch to branch.
    node.name = random:percent(80) and node.name or nil
  end
  return root
end

local function assert_every_start_is_stopped(log, note)
  local open, starts = {}, 0
  for _, line in ipairs(log) do
    local what, name = line:match("^(%S+) (%S+)")
    if what == "start" or what == "resume" then
      open[name], starts = (open[name] or 0) + 1, starts + 1
    elseif what == "stop" then
      open[name] = (open[name] or 0) - 1
      assert(open[name] >= 0, ("%s: %s was stopped without a start"):format(note, name))
    end
  end
  for name, count in pairs(open) do
    assert(count == 0, ("%s: %s was never stopped"):format(note, name))
  end
  return starts
end

test("every start gets one stop under random edits, from outside and from callbacks", function()
  local starts = 0
  for seed = 1, SEEDS do
    local random, actor = random_tree.random(seed), random_tree.actor()
    local tree = random_tree.new(seed, { errors = seed % 4 == 0 })
    local donor = random_tree.new(seed + 1, { depth = 2 })
    local agent = spawn(tree, actor, bt.Blackboard(random_tree.values()), seed)
    local save, destroying = agent:Save(), false
    local function reload()
      tree = edited(tree, random, donor)
      agent:Reload(tree)
    end
    function actor.meddle()
      if not destroying and random:percent(3) then
        reload()
      end
    end
    for _, frame in ipairs(random_tree.inputs(seed, 25)) do
      random_tree.apply(frame, agent)
      agent:Tick(frame.dt)
      if random:percent(40) then
        reload()
      elseif random:percent(25) then
        save = agent:Save()
      elseif random:percent(25) then
        agent:Restore(save)
      end
    end
    destroying = true
    agent:Destroy()
    starts = starts + assert_every_start_is_stopped(actor.log, "seed " .. seed)
  end
  assert(starts > SEEDS)
end)
