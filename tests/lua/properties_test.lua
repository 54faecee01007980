-- The promises, on random trees. TICKWOOD_SEEDS sets how many trees each test tries.
local bt = require("tickwood")
local description = require("tickwood.tree.description")
local kinds = require("tickwood.tree.kinds")
local random_tree = require("support.random_tree")
local spec = require("support.spec")

local test = spec.test

local SEEDS = tonumber(os.getenv("TICKWOOD_SEEDS")) or 300
local FRAMES = 60

local function for_each_tree(options, body)
  for seed = 1, SEEDS do
    local tree = random_tree.new(seed, options)
    local ok, message = xpcall(body, debug.traceback, tree, seed)
    if not ok then
      error(("seed %d: %s\n%s"):format(seed, tostring(message), tostring(tree)), 0)
    end
  end
end

local function spawn(tree, seed, world, options)
  local actor = random_tree.actor()
  options = options or { parent = bt.Blackboard(random_tree.values()) }
  options.seed = seed
  function options.on_error(_, message)
    spec.contains(message, "planned fault")
    table.insert(actor.log, "error - -")
  end
  return world and world:Spawn(tree, actor, options) or tree:Spawn(actor, options), actor
end

local function expect_same_log(actual, expected)
  for index = 1, math.max(#actual, #expected) do
    if actual[index] ~= expected[index] then
      local before = table.concat(expected, "\n", math.max(1, index - 6), index - 1)
      spec.equal(actual[index], expected[index], ("line %d, after\n%s\n"):format(index, before))
    end
  end
end

test("the generator makes every kind and modifier", function()
  local seen = {}
  for seed = 1, 100 do
    description.search(random_tree.new(seed), function(node)
      seen[node.kind] = true
      for _, modifier in ipairs(node.modifiers) do
        seen[modifier.kind] = true
      end
    end)
  end
  for _, names in ipairs({ kinds.by_name, kinds.modifiers, { Custom = true } }) do
    for name in pairs(names) do
      assert(seen[name], name)
    end
  end
end)

test("every start gets exactly one stop, whatever ends the run", function()
  local starts = 0
  for_each_tree({ errors = true }, function(tree, seed)
    local random, agent, actor = random_tree.random(seed), spawn(tree, seed)
    local destroyed = false
    function actor.meddle()
      if random:percent(2) and not destroyed then
        local method = random:pick({ "Halt", "Halt", "Reset", "Reset", "Destroy" })
        destroyed = method == "Destroy"
        agent[method](agent)
      end
    end
    local function call(method)
      local ok, message = pcall(agent[method], agent)
      assert(ok or message:find("planned fault", 1, true), message)
    end
    for _, frame in ipairs(random_tree.inputs(seed, FRAMES)) do
      if not destroyed then
        random_tree.apply(frame, agent)
        agent:Tick(frame.dt)
      end
      if not destroyed and random:percent(5) then
        call(random:pick({ "Halt", "Reset" }))
      end
    end
    destroyed = true
    call("Destroy")

    local open = {}
    for _, line in ipairs(actor.log) do
      local what, name = line:match("^(%a+) (%S+)")
      if what == "start" or what == "stop" then
        assert((open[name] or false) == (what == "stop"), "out of turn: " .. line)
        open[name] = what == "start"
        starts = starts + (what == "start" and 1 or 0)
      elseif what == "tick" or what == "step" then
        assert(open[name] ~= false, "ticked after its stop: " .. line)
      end
    end
    for name, is_open in pairs(open) do
      assert(not is_open, name .. " was never stopped")
    end
  end)
  assert(starts > SEEDS, "too few runs to prove anything")
end)

test("no node is ticked twice in a tick, and nothing runs once the root has finished", function()
  for_each_tree({}, function(tree, seed)
    local agent, actor = spawn(tree, seed)
    for _, frame in ipairs(random_tree.inputs(seed, FRAMES)) do
      random_tree.apply(frame, agent)
      actor.log = {}
      if agent:Tick(frame.dt) ~= bt.RUNNING then
        spec.equal(agent:Running(), {})
      end
      local seen = {}
      for _, line in ipairs(actor.log) do
        local call = line:match("^tick %S+") or line:match("^start %S+") or line:match("^test %S+")
        assert(not seen[call], line)
        seen[call or line] = call ~= nil
      end
    end
  end)
end)

test("an agent runs as it would alone, whatever another of its tree does", function()
  for_each_tree({ shared = true, errors = true }, function(tree, seed)
    local frames, other_frames = random_tree.inputs(seed, FRAMES), random_tree.inputs(-seed, FRAMES)
    local function run(other)
      local agent, actor = spawn(tree, seed)
      for index, frame in ipairs(frames) do
        if other then
          random_tree.apply(other_frames[index], other)
          -- Also from inside this agent's own leaves.
          function actor.meddle(number)
            return number % 5 == 0 and other:Tick(0.25)
          end
          other:Tick(other_frames[index].dt)
        end
        random_tree.apply(frame, agent)
        agent:Tick(frame.dt)
        table.insert(actor.log, random_tree.observe(agent))
      end
      return actor.log
    end
    expect_same_log(run((spawn(tree, seed + 1))), run(nil))
  end)
end)

-- Three agents of one squad, whose leaves write to the boards above them and send each other
-- events. Returns one log for them all, so that the order among agents is compared too.
local function run_squad(tree, seed, shortcuts, world)
  local top = bt.Blackboard(random_tree.values())
  local squad, log, agents = bt.Blackboard({ a = 3, b = 0 }, top), {}, {}
  local random = random_tree.random(seed)
  for number = 1, 3 do
    local agent, actor =
      spawn(tree, seed + number, world, { parent = squad, shortcuts = shortcuts })
    agents[number], actor.log = agent, log
    function actor.meddle(hash)
      log[#log + 1] = "by " .. number
      if hash % 23 == 0 then
        squad.b = hash % 5 < 4 and hash % 5 or nil
      elseif hash % 23 == 1 then
        top.c = hash % 4
      elseif hash % 23 == 2 then
        agents[hash % 3 + 1]:Send("ping", hash % 4)
      elseif hash % 23 == 3 then
        agents[hash % 3 + 1].blackboard.a = hash % 4
      end
    end
  end
  for index, frame in ipairs(random_tree.inputs(seed, FRAMES)) do
    local chosen = random:pick(agents)
    random_tree.apply(frame, chosen)
    if random:percent(4) then
      pcall(chosen[random:pick({ "Halt", "Reset", "Pause", "Resume", "Resume" })], chosen)
    elseif random:percent(4) then
      chosen.blackboard:SetParent(random:pick({ top, squad }))
    end
    log[#log + 1] = "frame " .. index
    if world then
      world:Tick(frame.dt)
    else
      for _, agent in ipairs(agents) do
        agent:Tick(frame.dt)
      end
    end
    -- Looking at an agent might wake it, so half of the runs look only at the end.
    if seed % 2 == 0 or index == FRAMES then
      for _, agent in ipairs(agents) do
        log[#log + 1] = random_tree.observe(agent)
      end
    end
  end
  for _, agent in ipairs(agents) do
    log[#log + 1] = ("next draw %.17g"):format(agent:Random())
  end
  return log
end

for _, case in ipairs({
  { "checks and waits", { quiet = true, depth = 3 } },
  { "deep checks and waits", { quiet = true, shared = true } },
  { "trees of every kind", { errors = true, depth = 3 } },
}) do
  test("shortcuts and worlds change no call, status or value in " .. case[1], function()
    for_each_tree(case[2], function(tree, seed)
      local plain = run_squad(tree, seed, false, nil)
      expect_same_log(run_squad(tree, seed, true, nil), plain)
      expect_same_log(run_squad(tree, seed, true, bt.World()), plain)
    end)
  end)
end
