-- Follows the tables that an agent's keys lead to, at any depth, so that past ticks can show them.
-- A key may lead to the whole game, so a reading takes the nearest first, and stops after so many.
local json = require("tickwood.json")
local literal = require("tickwood.debugger.literal")
local values = require("tickwood.debugger.values")

---@class tickwood.debugger.Tables
---@field known table<table, table> What was last seen of each.
---@field queue table[] Those that this reading has reached.
---@field issued integer The last number that a table was given.
---@field pass integer Counts the readings.
local Tables = {}
Tables.__index = Tables

local ROWS_A_TABLE, ROWS_A_READING = 50, 1000

local number_type = rawget(math, "type") or type

---@return tickwood.debugger.Tables
function Tables.new()
  return setmetatable({ known = {}, queue = {}, issued = 0, pass = 1 }, Tables)
end

---If the value is a table, has the next `changes` read it, and returns its number.
---@param value any
---@return integer?
function Tables:reach(value)
  if type(value) ~= "table" then
    return nil
  end
  local seen = self.known[value]
  if not seen then
    self.issued = self.issued + 1
    seen = { number = self.issued, rows = {}, count = 0 }
    self.known[value] = seen
  end
  if seen.pass ~= self.pass then
    seen.pass, self.queue[#self.queue + 1] = self.pass, value
  end
  return seen.number
end

local function is_same(old, new)
  if type(new) == "number" then
    return number_type(old) == number_type(new) and (old == new or old ~= old and new ~= new)
  end
  return rawequal(old, new)
end

local function added(list, item)
  list = list or json.array()
  list[#list + 1] = item
  return list
end

local function drop_rows(seen, pass, changed)
  for key, row in next, seen.rows do
    if row.pass ~= pass then
      changed = changed or json.array()
      -- First, as a key that has come may be shown the same.
      table.insert(changed, 1, { key = row.shown.key })
      seen.rows[key], seen.count = nil, seen.count - 1
    end
  end
  return changed
end

-- Reads at most `most` rows. Returns how many, and the table's change, if any.
function Tables:read(contents, most)
  local seen, pass = self.known[contents], self.pass
  local rows, count, more, changed = seen.rows, 0, false, nil
  for key, value in next, contents do
    more = count == most
    if more then
      break
    end
    local row, number = rows[key], self:reach(value)
    if not row then
      row, seen.count = { shown = { key = values.key_text(key) } }, seen.count + 1
      rows[key] = row
    end
    if not is_same(row.value, value) then
      row.value, row.shown.table = value, number
      row.shown.text = number and "{...}" or literal.show(value)
      changed = added(changed, row.shown)
    end
    row.pass, count = pass, count + 1
  end
  changed = seen.count > count and drop_rows(seen, pass, changed) or changed
  if not changed and more == seen.more then
    return count
  end
  seen.more = more
  return count, { table = seen.number, rows = changed or json.array(), more = more or nil }
end

---Ends a reading, and returns what has changed since the last, or nil. A table that is out of reach
---has no `rows`, and a row that is gone no `text`.
---@return table[]?
function Tables:changes()
  local queue, left, changes, at = self.queue, ROWS_A_READING, nil, 1
  while queue[at] and left > 0 do
    local count, change = self:read(queue[at], math.min(left, ROWS_A_TABLE))
    self.known[queue[at]].read = self.pass
    left, changes, at = left - count, change and added(changes, change) or changes, at + 1
  end
  for contents, seen in next, self.known do
    if seen.read ~= self.pass and seen.more ~= nil then
      seen.rows, seen.count, seen.more = {}, 0, nil
      changes = added(changes, { table = seen.number })
    end
    self.known[contents] = seen.pass == self.pass and seen or nil
  end
  for index = #queue, 1, -1 do
    queue[index] = nil
  end
  self.pass = self.pass + 1
  return changes
end

---Every table that the last reading read, or nil.
---@return table[]?
function Tables:all()
  local all
  for _, seen in next, self.known do
    local rows = json.array()
    for _, row in next, seen.rows do
      rows[#rows + 1] = row.shown
    end
    if seen.more ~= nil then
      all = added(all, { table = seen.number, rows = rows, more = seen.more or nil })
    end
  end
  return all
end

return Tables
