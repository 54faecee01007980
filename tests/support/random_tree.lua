-- Seeded random trees over every kind and modifier, and random inputs to run them with.
--
--   local tree, leaves = random_tree.new(seed, options)
--   local actor = random_tree.actor()
--   local agent = tree:Spawn(actor, { parent = bt.Blackboard(random_tree.values()), seed = 1 })
--   for _, frame in ipairs(random_tree.inputs(seed, 50)) do
--     random_tree.apply(frame, agent)
--     agent:Tick(frame.dt)
--   end
--
-- Every function in a tree appends a line such as "tick n3 0.25" to `actor.log`, and answers from
-- its own number, the agent's clock and the blackboard alone. So a tree built again from the same
-- seed, or an agent restored from a save, behaves alike. A seed gives one tree on both Luas.
local bt = require("tickwood")
local core = require("tickwood.core")
local kinds = require("tickwood.tree.kinds")
local suggest = require("tickwood.base.suggest")

local random_tree = {}

local unpack = table.unpack or unpack

local KEYS, EVENTS = { "a", "b", "c" }, { "ping", "pong" }
local MODULUS = 2147483647

bt.Functions({
  same = function(value)
    return value
  end,
})

-- Park and Miller's generator, whose products are exact in a double.
local Random = {}
Random.__index = Random

function random_tree.random(seed)
  local random = setmetatable({ state = (seed * 7919 + 104729) % (MODULUS - 1) + 1 }, Random)
  for _ = 1, 3 do
    random:between(0, 1)
  end
  return random
end

function Random:between(low, high)
  self.state = self.state * 48271 % MODULUS
  return low + math.floor(self.state / MODULUS * (high - low + 1))
end

function Random:percent(chance)
  return self:between(1, 100) <= chance
end

function Random:pick(list)
  return list[self:between(1, #list)]
end

local function note(actor, what, name, detail)
  actor.log[#actor.log + 1] = ("%s %s %s"):format(what, name, detail or "-")
end

local Builder = {}
Builder.__index = Builder

function Builder:name()
  self.count = self.count + 1
  return "n" .. self.count
end

-- A function that logs itself as `what`, and returns one of `answers`.
function Builder:callback(what, name, answers)
  local salt, raises = self.random:between(1, 1000), self.options.errors and self.random:percent(20)
  return function(actor, bb, dt)
    note(actor, what, name, type(dt) == "number" and ("%g"):format(dt) or nil)
    local moment = math.floor(bt.Self():Time() * 4) * 31 + (bb.a or 0) * 7 + salt
    local hash = math.floor(moment * moment * 613 % 10007)
    if raises and hash % 7 == 0 then
      error("planned fault", 0)
    elseif actor.meddle then
      actor.meddle(hash)
    end
    return answers[hash % #answers + 1]
  end
end

function Builder:wants_function()
  return self.options.functions ~= false and self.random:percent(self.options.quiet and 3 or 20)
end

-- A key, or now and then a way to the same value through the game.
function Builder:value()
  local key = self.random:pick(KEYS)
  if self.options.functions == false or not self.random:percent(self.options.quiet and 3 or 15) then
    return key
  end
  return self.random
    :pick({ "list[%s %% 3 + 1]", "%s * #list / 3", "same(%s)", "(actor.log and %s)" })
    :format(key)
end

function Builder:expression()
  local random = self.random
  local text = ("%s %s %s"):format(
    self:value(),
    random:pick({ "<", "<=", ">", ">=", "==", "~=" }),
    random:percent(25) and random:pick(KEYS) or random:between(0, 3)
  )
  if random:percent(25) then
    return ("%s %s (%s)"):format(text, random:pick({ "and", "or", "or not" }), self:expression())
  end
  return text
end

function Builder:test()
  if self:wants_function() then
    return self:callback("test", self:name(), { true, true, false })
  elseif self.random:percent(25) then
    return self:make(
      self:choose({ "Check", "Received", self.options.quiet and "Check" or "Condition" })
    )
  end
  return self:expression()
end

-- A constant, an expression made from `pattern`, or a function.
function Builder:number(constants, pattern)
  if self:wants_function() then
    return self:callback("number", self:name(), constants)
  elseif self.random:percent(25) then
    return pattern:format(self:value())
  end
  return self.random:pick(constants)
end

local RUN_ANSWERS = { true, false, bt.RUNNING, bt.RUNNING, bt.SUCCESS }

-- Makers of arguments, by the types of tickwood.tree.kinds.
local values = { test = Builder.test, expression = Builder.expression }

function values.seconds(self)
  return self.random:percent(15) and { 0.25, 2 } or self:number({ 0, 0.5, 1, 2, 5 }, "%s / 2")
end
function values.count(self)
  return self:number({ 0, 1, 2, 3, 5 }, "%s + 1")
end
function values.threshold(self)
  return self.random:percent(30) and "all" or self:number({ 1, 1, 2 }, "%s %% 2 + 1")
end
function values.chance(self)
  return self:number({ 0, 0.5, 0.75, 1 }, "%s / 3")
end
function values.weight(self)
  return self:number({ 0, 1, 2.5 }, "%s")
end
function values.priority(self)
  return self:number({ -1, 0, 1, 2 }, "%s - 1")
end
function values.list(self)
  return self:wants_function() and self:callback("list", self:name(), { { 2, 1 }, { 0 } }) or "list"
end
-- It leaves no list empty, as a cleared key would fail the expressions on a shared board.
function values.score(self)
  if self:wants_function() then
    return self:callback("score", self:name(), { 0, 1, 2.5 })
  end
  return ("item < 3 and -abs(item - %s)"):format(self:value())
end
function values.boolean(self)
  return self.random:percent(50)
end
function values.after(self)
  return self.random:pick({ "success", "any" })
end
function values.unmapped(self)
  return self.random:pick({ "private", "inherit", "share" })
end
function values.mapping(self)
  return { [self.random:pick(KEYS)] = self.random:pick(KEYS) }
end
function values.text(self, parameter)
  return self.random:pick(parameter.field == "event" and EVENTS or KEYS)
end
function values.any(self)
  return self.random:between(0, 3)
end
function values.callback(self, _, name)
  return self:callback("tick", name, { true, true, false })
end

-- It gives one answer for good, since a reload or a restore asks again.
function values.which(self)
  if self:wants_function() then
    return function()
      return "inner"
    end
  end
  return self.random:percent(85) and "'inner'" or "nil"
end
function values.node(self)
  return self:node(self.random:between(0, 1))
end
function values.trees(self)
  return { inner = values.node(self) }
end

values["function"] = function(self, parameter, name)
  if parameter.name ~= "fn" then
    return self:callback(parameter.name, name, { "claim", "claim", false })
  end
  local ask = self:callback("ask", name, { 1, 2, 3 })
  return function(actor, bb, done)
    local choice = ask(actor, bb)
    if choice < 3 then
      done(choice == 1, choice)
    end
    return function()
      note(actor, "cancel", name)
    end
  end
end

function values.action(self, _, name)
  local tick = self:callback("tick", name, RUN_ANSWERS)
  if self.options.hooks == false or self.random:percent(30) then
    return tick
  end
  local started, stopped =
    self:callback("start", name, { 1, 2 }), self:callback("stop", name, { 0 })
  local hooks = { start = started, tick = self.random:percent(80) and tick or nil, stop = stopped }
  function hooks.resume(actor, _, state)
    note(actor, "resume", name)
    return state
  end
  return hooks
end

function Builder:arguments(parameters, name)
  local given = {}
  for index, parameter in ipairs(parameters) do
    if not parameter.optional or parameter.type == "trees" or self.random:percent(70) then
      given[index] = values[parameter.type](self, parameter, name)
    end
  end
  return given
end

function Builder:coroutine(name)
  local step, steps = self:callback("step", name, { 1, 2, 3 }), self.random:between(0, 3)
  local event, result = self.random:pick(EVENTS), self.random:percent(70)
  return function(actor, bb)
    note(actor, "start", name)
    bt.Defer(function()
      note(actor, "stop", name)
    end)
    for _ = 1, steps do
      local choice = step(actor, bb)
      if choice == 1 then
        bt.Yield()
      elseif choice == 2 then
        bt.Sleep(1.5)
      else
        note(actor, "heard", name, bt.Await(event))
      end
    end
    return result
  end
end

-- Takes its children in turn, one for each run. Its argument is its name in the log.
random_tree.Rotate = bt.Define("Rotate", {
  start = function(node, actor)
    note(actor, "start", node.args[1])
    node.memory = (node.memory or 0) % node:Count() + 1
    node.state = node.memory
  end,
  resume = function(node, actor)
    note(actor, "resume", node.args[1])
  end,
  tick = function(node, actor)
    note(actor, "tick", node.args[1])
    return node:Tick(node.state)
  end,
  stop = function(node, actor, _, outcome)
    note(actor, "stop", node.args[1], outcome)
  end,
})

function Builder:make(kind_name)
  local name, kind = self:name(), kinds.by_name[kind_name]
  if kind_name == "Custom" then
    return random_tree.Rotate(name):Name(name)
  elseif kind_name == "Method" then
    return bt.Method(name)
  elseif kind_name == "ForEach" then
    return bt.ForEach("list", self.random:pick(KEYS)):Name(name)
  end
  local given = self:arguments(kind.parameters, name)
  if kind_name == "Coroutine" then
    given[1] = self:coroutine(name)
  elseif kind_name == "Compute" then
    given[2] = ("(%s + 1) %% 4"):format(self.random:pick(KEYS))
  end
  if kind.options then
    local options = {}
    for _, option in ipairs(suggest.names(kind.options)) do
      options[option] = self.random:percent(50)
          and values[kind.options[option].type](self, kind.options[option])
        or nil
      if kind.options[option].type == "boolean" and self.random:percent(20) then
        options[option] = false
      end
    end
    given[#kind.parameters + 1] = options
  end
  local node = bt[kind_name](unpack(given, 1, #kind.parameters + 1))
  if node.tick or node.start then
    node = node:Name(name)
    self.leaves[name] = node.start and node or node.tick
    self.leaves[name .. " release"] = kind_name == "Hold" and node.stop or nil
  end
  return (node.name or self.random:percent(50)) and node or node:Name(name)
end

-- One of `names` that the options allow; Check is always allowed.
function Builder:choose(names)
  for _ = 1, 50 do
    local name = self.random:pick(names)
    local without = self.options.without or {}
    -- Like a Coroutine, an Async starts afresh after a restore.
    if not (without[name] or name == "Async" and without.Coroutine) then
      return name
    end
  end
  return "Check"
end

local LEAVES, BRANCHES =
  { "Action", "Action", "Action", "Coroutine", "Method" }, { "Custom", "ForEach" }
for _, kind in ipairs(kinds.list) do
  table.insert(kind.family == "leaf" and LEAVES or BRANCHES, kind.name)
  if kind.family == "composite" then
    table.insert(BRANCHES, kind.name)
  end
end
local QUIET_LEAVES = { "Check", "Check", "Wait", "Wait", "Wait", "WaitFor", "Idle" }
local QUIET_BRANCHES = { "ReactiveSelector", "ReactiveSequencer", "Sequencer", "Parallel" }
local MODIFIERS = { "While" }
for _, kind in ipairs(kinds.modifier_list) do
  table.insert(MODIFIERS, kind.name)
end

function Builder:fill_machine(machine, depth)
  local random, states = self.random, {}
  for index = 1, random:between(1, 3) do
    states[index] = self:name()
    machine:State(states[index], self:node(depth - 1), { final = random:percent(20) })
  end
  for _ = 1, random:between(0, 3) do
    machine:Transition(
      random:percent(25) and "*" or random:pick(states),
      random:pick(states),
      self:test()
    )
  end
  for _, state in ipairs(states) do
    if random:percent(60) then
      machine[random:pick({ "OnSuccess", "OnFailure" })](machine, state, random:pick(states))
    end
  end
end

function Builder:node(depth)
  local random, options = self.random, self.options
  if options.shared and self.built[1] and random:percent(10) then
    return random:pick(self.built)
  end
  local quiet = options.quiet and random:percent(55)
  local node
  if depth == 0 or depth < self.depth and random:percent(30) then
    node = self:make(self:choose(quiet and QUIET_LEAVES or LEAVES))
  else
    node = self:make(self:choose(quiet and QUIET_BRANCHES or BRANCHES))
  end
  local takes = kinds.children(node)
  if takes == "states" then
    self:fill_machine(node, depth)
  elseif takes ~= "none" then
    for _ = 1, takes == "one" and 1 or random:between(1, 4) do
      node:Add(self:node(depth - 1))
    end
  end
  while random:percent(25) do
    local modifier = self:choose(MODIFIERS)
    if kinds.modifiers[modifier] then
      local given = self:arguments(kinds.modifiers[modifier])
      node = node[modifier](node, given[1], given[2])
    end
  end
  self.built[#self.built + 1] = node
  return node
end

-- Returns a tree, and its Lua leaves by name: a function, or the node if it has hooks. Options:
--   depth      levels below the root; 4
--   without    a set of kinds and modifiers to leave out; "Custom" and "ForEach" count as kinds
--   functions  false: no bare function as a test or a number
--   hooks      false: no Action with hooks
--   quiet      mostly expression checks and waits, which the engine may skip
--   errors     some functions raise "planned fault" now and then
--   declared   the root declares the keys that the tree uses
--   shared     some nodes stand in several places
function random_tree.new(seed, options)
  options = options or {}
  local builder = setmetatable({
    random = random_tree.random(seed),
    options = options,
    depth = options.depth or 4,
    count = 0,
    leaves = {},
    built = {},
  }, Builder)
  local tree = builder:node(builder.depth)
  local keys = { a = "number", b = "number", c = "number", list = "table" }
  return options.declared and tree:Keys(keys) or tree, builder.leaves
end

-- Has a method for each name that a Method may have.
local Actor = {}

function Actor.__index(_, name)
  local salt = type(name) == "string" and tonumber(name:match("^n(%d+)$") or "")
  return salt
      and function(actor, _, dt)
        note(actor, "tick", name, ("%g"):format(dt))
        return RUN_ANSWERS[(math.floor(bt.Self():Time() * 4) + salt) % #RUN_ANSWERS + 1]
      end
    or nil
end

-- If the actor is given a `meddle(number)`, the tree's functions call it.
function random_tree.actor()
  return setmetatable({ log = {} }, Actor)
end

-- What the parent of an agent's board must hold for no expression to fail.
function random_tree.values()
  return { a = 1, b = 2, c = 0, list = { 3, 0, 2 } }
end

-- Frames of {dt, own, parent, event, payload}; `own` and `parent` are writes, {key, value}.
function random_tree.inputs(seed, count)
  local random, frames = random_tree.random(seed + 1000003), {}
  local bustle = random:pick({ 4, 12, 35 })
  local steps =
    random:pick({ { 0, 0.25, 0.25, 0.25, 0.5, 1 }, { 0.1, 0.1, 1 / 3, 1 / 60, 0.7771 } })
  for index = 1, count do
    local frame = { dt = random:pick(steps) }
    if random:percent(bustle) then
      frame.own =
        { key = random:pick(KEYS), value = random:percent(65) and random:between(0, 3) or nil }
    end
    if random:percent(bustle) then
      frame.parent = { key = random:pick(KEYS), value = random:between(0, 3) }
    end
    if random:percent(bustle) then
      frame.event, frame.payload = random:pick(EVENTS), random:between(0, 3)
    end
    frames[index] = frame
  end
  return frames
end

-- Makes a frame's writes and sends its event. It does not tick.
function random_tree.apply(frame, agent)
  if frame.own then
    agent.blackboard:Set(frame.own.key, frame.own.value)
  end
  if frame.parent then
    agent.blackboard:Parent():Set(frame.parent.key, frame.parent.value)
  end
  if frame.event then
    agent:Send(frame.event, frame.payload)
  end
end

-- One line with the agent's clock, values, and the first letter of every node's status.
function random_tree.observe(agent)
  local parts = { ("time %g"):format(agent:Time()) }
  for _, key in ipairs(KEYS) do
    parts[#parts + 1] = (" %s=%s"):format(key, tostring(agent.blackboard:Get(key)))
  end
  parts[#parts + 1] = " "
  local nodes, parents = core.outline(core.program(agent))
  -- A restore does not know the tree of a Subtree that is at rest.
  local hidden = {}
  for number = 1, #nodes do
    local status, parent = core.status(agent, number), parents[number]
    hidden[number] = hidden[parent]
      or parent > 0 and nodes[parent].kind == "Subtree" and status ~= "running"
    parts[#parts + 1] = not hidden[number] and status:sub(1, 1) or nil
  end
  return table.concat(parts)
end

return random_tree
