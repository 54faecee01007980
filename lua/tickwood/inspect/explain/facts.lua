-- What one tick's records say of each node, and the words for its tests and values.
local expressions = require("tickwood.tree.expressions")
local printable = require("tickwood.base.printable")

---@class tickwood.Facts
---@field nodes tickwood.OutlineNode[]
---@field by_node table<integer, table>
local Facts = {}
Facts.__index = Facts

local GUARDS = { When = true, Chance = true, While = true, PauseWhile = true }

local NOTHING = { reads = {}, writes = {}, visits = {} }

---Each node gets its last record of each type, under the type's name; `reads` and `writes`;
---`visits`, its children in the order visited; and `ended_by_halt`.
---@param nodes tickwood.OutlineNode[]
---@param tick tickwood.TracedTick
---@return tickwood.Facts
function Facts.new(nodes, tick)
  local by_node = {}
  for _, record in ipairs(tick.records) do
    local number = record.node
    if number and nodes[number] and record.type ~= "tick" and record.type ~= "event" then
      local own = by_node[number] or { reads = {}, writes = {}, visits = {} }
      by_node[number], own[record.type] = own, record
      local parent = by_node[nodes[number].parent]
      if record.type == "read" or record.type == "write" then
        table.insert(own[record.type .. "s"], record)
      elseif record.type == "visit" and parent then
        table.insert(parent.visits, number)
      elseif record.type == "halt" or record.type == "result" then
        own.ended_by_halt = record.type == "halt"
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
---@return {kind: string, operand: string, expression: boolean}
function Facts:blocker(number)
  local node, guards = self.nodes[number], {}
  for _, modifier in ipairs(node.modifiers) do
    guards[#guards + 1] = GUARDS[modifier.kind] and modifier or nil
  end
  return guards[self:of(number).blocked.detail]
    or { kind = "While", operand = node.operand or "its test", expression = node.expression }
end

---Such as "a = 1 and b = 2", for read or write records; empty if there are none.
---@param records tickwood.Record[]
---@param wanted? table<string, boolean> The keys to keep.
---@return string
function Facts.values(records, wanted)
  local parts, places = {}, {}
  for _, record in ipairs(records) do
    local key, value = record.key or "", record.value
    if not wanted or wanted[key] then
      local shown = type(value) == "table" and "an object" or printable.value(value)
      places[key] = places[key] or #parts + 1
      parts[places[key]] = ("%s = %s"):format(printable.line(key), shown)
    end
  end
  local last = table.remove(parts) or ""
  return #parts > 0 and table.concat(parts, ", ") .. " and " .. last or last
end

---Such as ", with hunger = 2.25": what `test`, one of the node's expressions, read.
---@param number integer
---@param test {operand: string?, expression: boolean?}
---@return string
function Facts:with(number, test)
  local wanted = {}
  local syntax = test.expression and expressions.parse(test.operand --[[@as string]])
  for _, key in ipairs(syntax and syntax.keys or {}) do
    wanted[key] = true
  end
  local values = Facts.values(self:of(number).reads, wanted)
  return values == "" and "" or ", with " .. values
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
