-- What one tick's records say of each node, and the words for its tests and values.
local expressions = require("tickwood.tree.expressions")
local printable = require("tickwood.base.printable")
local values = require("tickwood.inspect.explain.values")

---@class tickwood.Facts
---@field nodes tickwood.OutlineNode[]
---@field by_node table<integer, table>
local Facts = {}
Facts.__index = Facts

local GUARDS = { When = true, Chance = true, While = true, PauseWhile = true }

local function no_facts()
  return { reads = {}, writes = {}, stop_writes = {}, visits = {}, items = {}, item_reads = {} }
end

local NOTHING = no_facts()

-- What each type of record adds to the facts of its node, beside being the last of its type.
local add = {}

function add.read(own, record)
  own.reads[#own.reads + 1], own.item_reads[#own.item_reads + 1] = record, record
end
add.part = add.read

function add.item(own, record)
  own.items[#own.items + 1], own.item_reads = { record = record, reads = own.item_reads }, {}
end

function add.write(own, record)
  table.insert(own.halt and own.stop_writes or own.writes, record)
end

function add.visit(own, record, parent)
  own.earlier_halt, own.halt = own.halt or own.earlier_halt, nil
  if parent then
    table.insert(parent.visits, record.node)
  end
end

function add.halt(own, record, _, by_node)
  local visits = (by_node[record.detail] or NOTHING).visits
  own.ended_by_halt, own.halted_for = true, visits[#visits]
end

-- Only the first such record of a tick can come from the walk, while its cause is being visited.
function add.leaving(own, record, _, by_node)
  local cause = by_node[record.detail] or NOTHING
  if cause.visit and not cause.result then
    own.left_in_walk, own.halted_for = true, cause.visits[#cause.visits]
  end
end

function add.result(own)
  own.ended_by_halt = false
end

---Each node gets its last record of each type, under the type's name, and these:
---`reads`, `writes`, and `stop_writes`, which followed its halt; a PickBest's `items`;
---`visits`, its children in the order visited; `ended_by_halt`; `halted_for`, the child that the
---halt's cause was then trying; and `earlier_halt`, in place of a `halt` that a visit followed.
---@param nodes tickwood.OutlineNode[]
---@param tick tickwood.TracedTick
---@return tickwood.Facts
function Facts.new(nodes, tick)
  local by_node = {}
  for _, record in ipairs(tick.records) do
    local number = record.node
    if number and nodes[number] and record.type ~= "tick" and record.type ~= "event" then
      local own = by_node[number] or no_facts()
      by_node[number], own[record.type] = own, record
      if add[record.type] then
        add[record.type](own, record, by_node[nodes[number].parent], by_node)
      end
    end
  end
  return setmetatable({ nodes = nodes, by_node = by_node }, Facts)
end

---@param number integer
---@return table
function Facts:of(number)
  return self.by_node[number] or NOTHING
end

---@param number integer
---@return string?
function Facts:status(number)
  local result = self:of(number).result
  return result and result.detail
end

---@param number integer
---@return string
function Facts:name(number)
  return "`" .. self.nodes[number].label .. "`"
end

---The child of `number` that was visited last.
---@param number integer
---@return integer?
function Facts:last_visit(number)
  local visits = self:of(number).visits
  return visits[#visits]
end

---The child of `ancestor` that is `number` or holds it; nil if it is no ancestor.
---@param ancestor integer
---@param number integer
---@return integer?
function Facts:branch(ancestor, number)
  while number > 0 and self.nodes[number].parent ~= ancestor do
    number = self.nodes[number].parent
  end
  return number > 0 and number or nil
end

---The modifier that a "blocked" record of the node stands for.
---@param number integer
---@return {kind: string, operand: string, expression: boolean, source: string?}
function Facts:blocker(number)
  local node, guards = self.nodes[number], {}
  for _, modifier in ipairs(node.modifiers) do
    guards[#guards + 1] = GUARDS[modifier.kind] and modifier or nil
  end
  return guards[self:of(number).blocked.detail]
    or {
      kind = "While",
      operand = node.operand or "its test",
      expression = node.expression,
      source = node.source,
    }
end

---Such as "guard.lua:12: `function(npc) return npc.target end` returned nil.", if a Lua test has
---decided what became of the node.
---@param number integer
---@return string?
function Facts:answer(number)
  local own = self:of(number)
  local test = own.blocked and self:blocker(number) or self.nodes[number]
  if not (own.answer and test.source and (own.blocked or test.kind == "Condition")) then
    return nil
  end
  return ("%s returned %s."):format(test.source, values.show(own.answer.value))
end

-- Recordings of version 1 do not say which expression made a read, so its keys must tell.
local function reads_of(own, test)
  local reads, keys = {}, {}
  local syntax = test.expression and expressions.parse(test.operand)
  for _, key in ipairs(syntax and syntax.keys or {}) do
    keys[key] = true
  end
  for _, read in ipairs(test.expression and own.reads or {}) do
    local source = read.expression
    if source and printable.line(source) == test.operand or not source and keys[read.key] then
      reads[#reads + 1] = read
    end
  end
  return reads
end

---Such as ", with hunger = 2.25": what `test`, one of the node's expressions, read.
---@param number integer
---@param test {operand: string?, expression: boolean?}
---@return string
function Facts:with(number, test)
  local list = values.list(reads_of(self:of(number), test))
  return list == "" and "" or ", with " .. list
end

---The same, but only if it read the game, whose values the blackboard does not show.
---@param number integer
---@param test {operand: string?, expression: boolean?}
---@return string
function Facts:seen(number, test)
  for _, read in ipairs(reads_of(self:of(number), test)) do
    if read.type == "part" then
      return self:with(number, test)
    end
  end
  return ""
end

---Such as "; the priority of `eat` was `actor.hunger * 2`, with actor.hunger = 3", if the child's
---Priority or Weight read the game. That may stand below decorators.
---@param number integer
---@return string
function Facts:rank_seen(number)
  ---@type integer?
  local owner = number
  while owner do
    local node = self.nodes[owner]
    for _, modifier in ipairs(node.modifiers) do
      local is_rank = modifier.kind == "Priority" or modifier.kind == "Weight"
      local seen = is_rank and self:seen(owner, modifier) or ""
      if seen ~= "" then
        local form = "; the %s of %s was `%s`%s"
        return form:format(modifier.kind:lower(), self:name(number), modifier.operand, seen)
      end
    end
    owner = #node.children == 1 and node.children[1] or nil
  end
  return ""
end

---Such as "`hunger > 5` was false, with hunger = 2.25".
---@param number integer
---@param test {operand: string?, expression: boolean?}
---@param answer boolean
---@return string
function Facts:tested(number, test, answer)
  return ("`%s` was %s%s"):format(test.operand, tostring(answer), self:with(number, test))
end

return Facts
