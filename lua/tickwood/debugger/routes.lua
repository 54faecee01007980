-- The way from a program's root to a node, as plain data that another run of the game can follow.
-- It says nothing of source lines, which an edit between the runs may have moved.
local core = require("tickwood.core")
local json = require("tickwood.json")
local outline = require("tickwood.inspect.outline")
local printable = require("tickwood.base.printable")

local routes = {}

---@class tickwood.debugger.Turn
---@field title string The node's name, or else its kind.
---@field place integer Among the siblings that have that title.
---@field count integer Of those.
---@field settings string Empty unless they tell it from those siblings.

local function title_of(description)
  return description.name and '"' .. printable.line(description.name) or description.kind
end

local function settings_of(description)
  return printable.line(outline.describe(description).settings)
end

local function children_titled(descriptions, parents, parent, title)
  local found = {}
  for node = parent + 1, #descriptions do
    if parents[node] < parent then
      break
    elseif parents[node] == parent and title_of(descriptions[node]) == title then
      found[#found + 1] = node
    end
  end
  return found
end

---@param program table
---@param node integer
---@return tickwood.debugger.Turn[]
function routes.to(program, node)
  local descriptions, parents = core.outline(program)
  local route = json.array()
  while node > 0 do
    local title = title_of(descriptions[node])
    local alike = children_titled(descriptions, parents, parents[node], title)
    local turn = { title = title, settings = settings_of(descriptions[node]), count = #alike }
    for place, sibling in ipairs(alike) do
      if sibling == node then
        turn.place = place
      elseif settings_of(descriptions[sibling]) == turn.settings then
        turn.settings = ""
      end
    end
    table.insert(route, 1, turn)
    node = parents[node]
  end
  return route
end

-- Where siblings look the same and their number has changed, there is no telling which was meant.
local function choose(descriptions, alike, turn)
  local in_place, same = #alike == turn.count and alike[turn.place], {}
  for _, node in ipairs(alike) do
    same[#same + 1] = settings_of(descriptions[node]) == turn.settings and node or nil
  end
  return #same == 1 and turn.settings ~= "" and same[1] or in_place or 0
end

---The node that a route leads to, or 0.
---@param program table
---@param route tickwood.debugger.Turn[]
---@return integer
function routes.follow(program, route)
  local descriptions, parents = core.outline(program)
  local node = 0
  for _, turn in ipairs(route) do
    node = choose(descriptions, children_titled(descriptions, parents, node, turn.title), turn)
    if node == 0 then
      return 0
    end
  end
  return node
end

return routes
