-- behavior3-ts's Listen and Delay succeed at once, and their children run later, outside the tree.
-- Here a node runs only under its parent, so the reader moves those children to a Host at the root:
-- its first child is the tree, and Listen and Delay ask it for one of the others by number.
local bt = require("tickwood")
local control = require("tickwood.files.control")
local variables = require("tickwood.files.editor.variables")

local deferred = {}

local BEFORE, AFTER = "treeBeforeTicked", "treeAfterTicked"
local ENDINGS = { [bt.SUCCESS] = "treeTickedSuccess", [bt.FAILURE] = "treeTickedFailure" }
local OF_THE_TREE =
  { [BEFORE] = true, [AFTER] = true, treeTickedSuccess = true, treeTickedFailure = true }
local TOLERANCE = 1e-9

-- The memory of the Host being ticked: for each of its later children, the requests for it.
local current

---Asks the Host to run a child: on each `event`, or once when the time is `due`.
---@param handler integer
---@param request {event: string?, output: string[]?, due: number?, keys: string[]?, cached: table?}
function deferred.request(handler, request)
  local requests = current and current[handler]
    or error("a Listen or a Delay must stand under the Host that holds its child", 0)
  requests[request.event and 1 or #requests + 1] = request
end

local function swap(bb, request)
  for _, key in ipairs(request.keys) do
    local value = bb:Get(key)
    bb:Set(key, request.cached[key])
    request.cached[key] = value
  end
end

---Ticks a child once, and abandons it if it is still running. Returns a status only to unwind.
local function run(node, handler)
  local status = node:Tick(handler + 1)
  if status == bt.RUNNING then
    node:Halt(handler + 1)
  end
  return (status == bt.ERROR or status == bt.WAITING) and status or nil
end

local function run_delayed(node, bb, handler, requests)
  local first = 1
  for index, request in ipairs(requests) do
    first = request.due < requests[first].due and index or first
  end
  if requests[first].due > bt.Self():Time() + TOLERANCE then
    return nil
  end
  local request = table.remove(requests, first)
  swap(bb, request)
  local status = run(node, handler)
  swap(bb, request)
  return status
end

---Before the tree's tick, with `ending` nil, serves all but the listeners for its end.
local function serve(node, bb, is_start, ending)
  for handler, requests in ipairs(current) do
    local request, status = requests[1], nil
    local event = request and request.event
    if OF_THE_TREE[event] then
      local is_due = event == BEFORE and is_start or ending and (event == AFTER or event == ending)
      status = is_due and run(node, handler)
    elseif event and not ending then
      local is_seen, payload = node:Received(event)
      if is_seen then
        variables.finish(bb, request.output, bt.SUCCESS, nil, payload)
        status = run(node, handler)
      end
    elseif request and not ending then
      status = run_delayed(node, bb, handler, requests)
    end
    if status then
      return status
    end
  end
  return nil
end

local function tick_host(node, bb)
  local status = serve(node, bb, node:Status(1) ~= bt.RUNNING) or node:Tick(1)
  return ENDINGS[status] and serve(node, bb, false, ENDINGS[status]) or status
end

deferred.Host = control.define("Host", function(node, _, bb)
  if not node.memory then
    local memory = {}
    for handler = 1, node:Count() - 1 do
      memory[handler] = {}
    end
    node.memory = memory
  end
  -- A leaf may tick another agent, which has a Host of its own.
  local outer = current
  current = node.memory
  local ok, status = pcall(tick_host, node, bb)
  current = outer
  return ok and status or error(status, 0)
end)

return deferred
