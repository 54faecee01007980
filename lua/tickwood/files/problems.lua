-- Collects what is wrong with a file, so that it can all be reported at once.
local description = require("tickwood.tree.description")
local suggest = require("tickwood.base.suggest")

local problems = {}

---A file, a file and line, an imported entry with its `where`, or a step down to a node, which is
---`{parent, spec, index, origin}`. Places are only spelt out for errors.
---@alias tickwood.Place string|table

---@class tickwood.Problems
---@field lines string[]
---@field warnings string[] what does not stop the load, but is unlikely to be what was meant
---@field count integer of both, with those that are not listed
---@field comparisons integer
---@field seen table<string, boolean>
local Problems = {}
Problems.__index = Problems

local MOST_LISTED = 1000
local MOST_COMPARISONS = 50000
local LONGEST_LINE = 2000

---@return tickwood.Problems
function problems.new()
  return setmetatable(
    { lines = {}, warnings = {}, count = 0, seen = {}, comparisons = 0 },
    Problems
  )
end

---The file of a place, with the line if the format has lines.
---@param place tickwood.Place
---@return string
function problems.origin(place)
  if type(place) == "string" then
    return place
  end
  return place.origin or description.where(place)
end

---The place of the node `spec`, which is child number `index` of `parent`.
---@param load tickwood.Load
---@param parent tickwood.Place
---@param spec any
---@param index? integer
---@return tickwood.Place
function problems.step(load, parent, spec, index)
  return load.is_imported and spec.where and spec
    or { parent = parent, spec = spec, index = index, origin = problems.origin(parent) }
end

local function title(spec)
  if type(spec) == "table" then
    local kind = type(spec.type) == "string" and spec.type:gsub("^%w+%.", "")
    spec = spec.name or spec.leaf or spec.tree or kind
  end
  return type(spec) == "string" and spec or "?"
end

---Such as `guard.json: guard/fight[2]/Wait[1]`, where the numbers count siblings.
---@param place tickwood.Place
---@return string
function problems.spell(place)
  local steps = {}
  while type(place) == "table" and place.parent do
    table.insert(steps, 1, title(place.spec) .. (place.index and "[" .. place.index .. "]" or ""))
    place = place.parent
  end
  local origin = problems.origin(place)
  return steps[1] and origin .. ": " .. table.concat(steps, "/") or origin
end

---Near matches, as `suggest.hint` words them. A file with thousands of both names and faults gets
---them only for its first faults, so that it is still refused quickly.
---@param word any
---@param candidates table
---@return string
function Problems:hint(word, candidates)
  if self.comparisons > MOST_COMPARISONS then
    return ""
  end
  for _ in pairs(candidates) do
    self.comparisons = self.comparisons + 1
  end
  return suggest.hint(word, candidates)
end

local function list(self, lines, place, format, ...)
  self.count = self.count + 1
  if #lines >= MOST_LISTED then
    lines[MOST_LISTED + 1] = "and more, which will be listed once these are fixed"
    return
  end
  local line = problems.spell(place) .. ": " .. format:format(...)
  if #line > LONGEST_LINE then
    line = line:sub(1, LONGEST_LINE / 2) .. " ... " .. line:sub(-LONGEST_LINE / 2)
  end
  -- A name from a file must not move a terminal's cursor, or pass for a problem of its own.
  line = line:gsub("%c", " "):gsub("\194[\128-\159]", " ")
  if not self.seen[line] then
    lines[#lines + 1], self.seen[line] = line, true
  end
end

---@param place tickwood.Place
---@param format string
---@param ... any
function Problems:add(place, format, ...)
  list(self, self.lines, place, format, ...)
end

---@param place tickwood.Place
---@param format string
---@param ... any
function Problems:warn(place, format, ...)
  list(self, self.warnings, place, "warning: " .. format, ...)
end

---The warnings since there were `count`, without their places.
---@param count integer
---@return string[]
function Problems:warnings_after(count)
  local messages = {}
  for index = count + 1, #self.warnings do
    messages[#messages + 1] = self.warnings[index]:match(": warning: (.*)")
  end
  return messages
end

---Raises all the problems, one to a line, if there are any.
function Problems:raise()
  if self.lines[1] then
    error(table.concat(self.lines, "\n"), 0)
  end
end

---Adds a problem after which nothing more can be checked, and raises.
---@param place tickwood.Place
---@param format string
---@param ... any
function Problems:fatal(place, format, ...)
  self:add(place, format, ...)
  self:raise()
end

return problems
