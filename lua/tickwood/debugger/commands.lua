-- What a page may ask for. A command is data: its fields are checked, and none is run as code.
local explain = require("tickwood.inspect.explain")
local history = require("tickwood.inspect.history")
local json = require("tickwood.json")
local printable = require("tickwood.base.printable")
local wire = require("tickwood.debugger.wire")

local commands = {}

local OK, BAD_REQUEST = 200, 400
local MAX_TEXT = 64 * 1024

---@return any
local function field(command, name, kind)
  local value = command[name]
  if kind == "whole number" and type(value) == "number" and value >= 0 and value % 1 == 0 then
    return math.floor(value)
  elseif type(value) ~= kind then
    error(("the command's `%s` must be a %s"):format(name, kind), 0)
  elseif kind == "string" and #value > MAX_TEXT then
    error(("the command's `%s` is longer than %d bytes"):format(name, MAX_TEXT), 0)
  end
  return value
end

local function watch_of(page)
  return page.watch or error("no agent is being watched; pick one from the list", 0)
end

-- Explain climbs from a node to the root, which it would never reach in a damaged tree.
local function checked_outline(nodes)
  for number, node in pairs(nodes) do
    local parent = type(number) == "number" and type(node) == "table" and node.parent
    if type(parent) ~= "number" or parent >= number then
      error(("node %s of the tree is damaged"):format(number), 0)
    end
  end
  return nodes
end

---@type table<string, fun(command: table, page: tickwood.debugger.Page, session: table): table?>
local HANDLERS = {}

function HANDLERS.search(command, page)
  page:look_for(field(command, "query", "string"))
end

function HANDLERS.watch(command, page, session)
  session:watch(page, session.roster:find(field(command, "agent", "whole number")))
end

function HANDLERS.pause(_, _, session)
  session.control:pause()
end

function HANDLERS.resume(_, _, session)
  session.control:resume()
end

function HANDLERS.step(_, page, session)
  session.control:step(page.watch)
end

function HANDLERS.breakpoint(command, page)
  local watch, node = watch_of(page), field(command, "node", "whole number")
  if command.tree ~= watch.tree or not watch.outline[node] then
    error("that node is not in the tree that the agent runs now", 0)
  end
  watch.breakpoints:set(node, field(command, "on", "string"), field(command, "enabled", "boolean"))
end

function HANDLERS.set(command, page)
  local watch, level = watch_of(page), field(command, "level", "whole number")
  watch.board_due = 0
  watch.boards:set(level, field(command, "key", "string"), field(command, "text", "string"))
end

function HANDLERS.restart_profile(_, page)
  watch_of(page):restart()
  page.told.profile = nil
end

-- The page holds the timeline, so it sends the ticks; and the tree, unless that is the live one.
function HANDLERS.explain(command, page)
  local nodes = page.watch and command.tree == page.watch.tree and page.watch.outline
    or checked_outline(field(command, "outline", "table"))
  local node, records = field(command, "node", "whole number"), field(command, "records", "table")
  local ok, text = pcall(function()
    return explain.explain(nodes, history.group(wire.records(records)), node)
  end)
  return { text = ok and text or error("these records do not fit the tree: " .. text, 0) }
end

local function dispatch(session, body)
  local command, problem = json.decode(body)
  if type(command) ~= "table" then
    error("a command is a JSON object" .. (problem and ": " .. problem or ""), 0)
  elseif command.edit then
    return (session.editor or error("the game did not give Serve the option `edit`", 0)):run(
      command
    )
  end
  local handler = HANDLERS[command.type] or error("no such command", 0)
  local page = session.pages[command.page] or error("this page is no longer connected", 0)
  return handler(command, page, session) or {}
end

---@param session tickwood.debugger.Session
---@param body string
---@return integer status, string json
function commands.run(session, body)
  local ok, answer = pcall(dispatch, session, body)
  if ok then
    return OK, json.encode(answer)
  end
  local message = type(answer) == "string" and answer or printable.value(answer)
  return BAD_REQUEST, json.encode({ error = message })
end

return commands
