-- The breakpoints on one agent: a node's start, or its ending with a status.
local json = require("tickwood.json")

---@class tickwood.debugger.Breakpoints
---@field by_node table<integer, table<string, boolean>>
---@field version integer Counts the changes.
local Breakpoints = {}
Breakpoints.__index = Breakpoints

local OCCASIONS = { "start", "success", "failure", "error", "halt" }

---@return tickwood.debugger.Breakpoints
function Breakpoints.new()
  return setmetatable({ by_node = {}, version = 0 }, Breakpoints)
end

---@param node integer
---@param on string
---@param enabled boolean
function Breakpoints:set(node, on, enabled)
  for _, occasion in ipairs(OCCASIONS) do
    if occasion == on then
      local occasions = self.by_node[node] or {}
      occasions[on] = enabled or nil
      self.by_node[node] = next(occasions) and occasions
      self.version = self.version + 1
      return
    end
  end
  error("a breakpoint is on one of " .. table.concat(OCCASIONS, ", "), 0)
end

---@return boolean
function Breakpoints:any()
  return next(self.by_node) ~= nil
end

---@return {node: integer, on: string}[]
function Breakpoints:list()
  local list = json.array()
  for node, occasions in pairs(self.by_node) do
    for _, on in ipairs(OCCASIONS) do
      list[#list + 1] = occasions[on] and { node = node, on = on } or nil
    end
  end
  return list
end

---The first breakpoint that the records set off.
---@param records tickwood.Record[]
---@return {node: integer, on: string}?
function Breakpoints:hit(records)
  for _, record in ipairs(records) do
    local occasions = self.by_node[record.node]
    local on = record.type == "result" and record.detail or record.type
    if occasions and occasions[on] then
      return { node = record.node, on = on }
    end
  end
  return nil
end

-- Names each node by its path, and by which of those with that path it is.
local function identities(outline)
  local seen, list = {}, {}
  for number, node in ipairs(outline) do
    seen[node.path] = (seen[node.path] or 0) + 1
    list[number] = seen[node.path] .. " " .. node.path
  end
  return list
end

---Follows the nodes into a new tree, and drops the breakpoints of those that are gone.
---@param old tickwood.OutlineNode[]
---@param new tickwood.OutlineNode[]
function Breakpoints:move(old, new)
  local by_identity, before = {}, identities(old)
  for number, occasions in pairs(self.by_node) do
    by_identity[before[number]] = occasions
  end
  self.by_node, self.version = {}, self.version + 1
  for number, identity in ipairs(identities(new)) do
    self.by_node[number] = by_identity[identity]
  end
end

return Breakpoints
