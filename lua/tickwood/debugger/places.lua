-- Where a node is, in terms that outlast a Subtree's choosing another tree, which renumbers an
-- agent's nodes: its number in the program that it was compiled in, and the Subtrees around that.
local core = require("tickwood.core")
local printable = require("tickwood.base.printable")
local routes = require("tickwood.debugger.routes")

local places = {}

---One program among those that an agent runs: its own, or one that a Subtree has chosen.
---@class tickwood.debugger.Part
---@field program table
---@field numbers integer[] In the agent's outline, for each of its nodes.
---@field subtrees table<integer, tickwood.Node> By node.
---@field inner table<integer, tickwood.debugger.Part> What those have chosen.
---@field outer? tickwood.debugger.Part
---@field host? integer The node of `outer` that chose it.
---@field job? string What tells it from the others that that node may choose.
---@field called? "key"|"name"|"kind" Whether `job` is its key in `trees`, or of its root.

---@class tickwood.debugger.Chart
---@field own tickwood.debugger.Part
---@field parts tickwood.debugger.Part[] For each node of the outline.
---@field nodes integer[] Its number in that part.

---A step into a Subtree's tree. One from an earlier run of the game has no `program` at first.
---@class tickwood.debugger.Step
---@field job string
---@field called string
---@field route tickwood.debugger.Turn[]
---@field program? table The last that it was found in.
---@field nodes table<table, integer|false> By program.
---@field doubted? boolean Whether a Reload or a restart may have replaced its tree. For a tree
---without a name, that ends when the step is next found.

local NONE = {}

local function job_of(subtree, root)
  local least
  for key, tree in next, subtree.trees or NONE do
    if rawequal(tree, root) and type(key) == "string" and (not least or key < least) then
      least = key
    end
  end
  return printable.line(least or root.name or root.kind),
    least and "key" or root.name and "name" or "kind"
end

local function new_part(program)
  return { program = program, numbers = {}, subtrees = {}, inner = {} }
end

local function draw_chart(agent, program)
  local descriptions, parents = core.outline(program)
  local chart = { own = new_part(core.own_program(agent)), parts = {}, nodes = {} }
  for number, description in ipairs(descriptions) do
    local part, host = chart.parts[parents[number]] or chart.own, chart.nodes[parents[number]]
    if part.subtrees[host] then
      local inner = new_part(core.origin(agent, number))
      inner.job, inner.called = job_of(part.subtrees[host], description)
      inner.outer, inner.host, part.inner[host] = part, host, inner
      part = inner
    end
    local node = #part.numbers + 1
    part.numbers[node], part.subtrees[node] = number, description.kind == "Subtree" and description
    chart.parts[number], chart.nodes[number] = part, node
  end
  return chart
end

---The parts of what the agent runs now.
---@param agent any
---@return tickwood.debugger.Chart
function places.chart(agent)
  local program = core.program(agent)
  -- It leads back to the program, so a weak table of Lua 5.1 would never let go of it.
  program.chart = program.chart or draw_chart(agent, program)
  return program.chart
end

---@param job string
---@param called string
---@param route tickwood.debugger.Turn[]
---@return tickwood.debugger.Step
function places.step(job, called, route)
  return { job = job, called = called, route = route, nodes = setmetatable({}, { __mode = "k" }) }
end

---A node of the agent's own tree, and the steps from there to the node with that number.
---@param chart tickwood.debugger.Chart
---@param number integer
---@return integer own, tickwood.debugger.Step[] steps
function places.of(chart, number)
  local part, node, steps = chart.parts[number], chart.nodes[number], {}
  while part.outer do
    local step = places.step(part.job, part.called, routes.to(part.program, node))
    step.program, step.nodes[part.program] = part.program, node
    table.insert(steps, 1, step)
    node = part.host --[[@as integer]]
    part = part.outer --[[@as tickwood.debugger.Part]]
  end
  return node, steps
end

-- Two trees without names are taken for one only where a Reload may have replaced it.
local function is_same_job(one, other, doubted)
  return one.job == other.job and one.called == other.called and (one.called ~= "kind" or doubted)
end

local function may_choose(subtree, step)
  if not subtree or step.called ~= "key" then
    return subtree
  end
  for key in next, subtree.trees or NONE do
    if type(key) == "string" and printable.line(key) == step.job then
      return true
    end
  end
  return subtree.trees and getmetatable(subtree.trees)
end

local function node_in(step, program)
  if step.nodes[program] == nil then
    local old = step.program
    local node = old and core.match(old, program)[step.nodes[old]]
      or routes.follow(program, step.route)
    step.nodes[program] = node > 0 and node
    if node > 0 then
      step.program, step.route = program, routes.to(program, node)
    end
  end
  return step.nodes[program]
end

---The number that a place has now, if it has one; else whether it never will in this agent's tree.
---@param chart tickwood.debugger.Chart
---@param own integer
---@param steps tickwood.debugger.Step[]
---@return integer? number, boolean? is_lost
function places.find(chart, own, steps)
  local part, node = chart.own, own
  for _, step in ipairs(steps) do
    local inner = part.inner[node]
    if not (inner and (step.nodes[inner.program] or is_same_job(step, inner, step.doubted))) then
      return nil, not may_choose(part.subtrees[node], step)
    end
    part, node = inner, node_in(step, inner.program)
    if not node then
      return nil, step.called == "key" or step.doubted
    end
    step.doubted = step.doubted and step.called ~= "kind"
  end
  return part.numbers[node]
end

local function match_parts(old, new, reloaded, numbers)
  local moved = old.program ~= new.program and core.match(old.program, new.program)
  for node, number in ipairs(old.numbers) do
    local now_at = moved and moved[node] or node
    local before, after = old.inner[node], new.inner[now_at]
    numbers[number] = new.numbers[now_at] or 0
    if
      before
      and after
      and (before.program == after.program or is_same_job(before, after, reloaded))
    then
      match_parts(before, after, reloaded, numbers)
    end
  end
end

---For each node of one chart, its number in another, or 0.
---@param old tickwood.debugger.Chart
---@param new tickwood.debugger.Chart
---@return integer[]
function places.match(old, new)
  local numbers = {}
  for number = 1, #old.nodes do
    numbers[number] = 0
  end
  match_parts(old.own, new.own, old.own.program ~= new.own.program, numbers)
  return numbers
end

return places
