-- What only a living agent can tell, since no record of the engine's says it.
local core = require("tickwood.core")
local printable = require("tickwood.base.printable")

local live = {}

-- For each kind that has something to tell: the type of its record, and how to get the key.
local TELLERS = {
  Coroutine = { type = "awaits", key = core.awaited },
  Hold = {
    type = "claim",
    key = function(agent, node)
      local claim = core.claim(agent, node)
      local name = type(claim) == "table" and rawget(claim, "name")
      return claim and (type(name) == "string" and name or printable.value(claim, 1))
    end,
  },
}

local by_outline = setmetatable({}, { __mode = "k" })

local function telling_nodes(nodes)
  if not by_outline[nodes] then
    local numbers = {}
    for number, node in ipairs(nodes) do
      numbers[#numbers + 1] = TELLERS[node.kind] and number or nil
    end
    by_outline[nodes] = numbers
  end
  return by_outline[nodes]
end

---Adds an "awaits" record for each Coroutine that is in `bt.Await`, and a "claim" record for each
---Hold that has one, after the first `count` records of a list. Returns the new count.
---@param agent any
---@param nodes tickwood.OutlineNode[]
---@param records tickwood.Record[]
---@param count integer
---@return integer
function live.add_records(agent, nodes, records, count)
  for _, node in ipairs(telling_nodes(nodes)) do
    local teller = TELLERS[nodes[node].kind]
    local key = teller.key(agent, node)
    if key then
      count = count + 1
      records[count] = { type = teller.type, node = node, key = printable.line(key) }
    end
  end
  return count
end

return live
