-- The debugger in the browser: `Serve` once, and `Poll` in each frame.
local require = require("tickwood.base.loader").require

local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
local optional = require("tickwood.base.optional")
blame.exempt()

local debugger = {}

local LAST_PORT = 65535

---@class tickwood.DebuggerOptions
---@field port? integer A free one by default.
---@field edit? table<string, table>|tickwood.EditedFile[] The files to edit, with their leaves.

---@class tickwood.Debugger
---@field url string The page's address. It holds a secret that is new for each server.
---@field editor_url? string The editor's address, if `edit` was given.
---@field package session? tickwood.debugger.Session
---@field package polling? boolean
---@field package closing? boolean
local Server = {}
Server.__index = Server

local function expect_server(server, method)
  if getmetatable(server) ~= Server then
    blame.raise("%s needs a server; call it as server:%s()", method, method)
  end
end

---Serves the pages, and returns at once. A program with no frames of its own to wait for can give
---the `seconds` for which it may sleep until a page wants something. Does nothing after `Close`.
---@param seconds? number
function Server:Poll(seconds)
  expect_server(self, "Poll")
  if seconds ~= nil then
    arguments.check("Poll", "the time to wait", "duration", seconds)
  end
  -- An edit on the page runs the blackboard's watchers, which may call Poll or Close.
  if not self.session or self.polling then
    return
  end
  self.polling = true
  local ok, problem = pcall(self.session.poll, self.session, seconds)
  self.polling = false
  if self.closing then
    self:Close()
  end
  if not ok then
    error(problem, 0)
  end
end

---Frees the port, stops tracing, and resumes a game that the debugger has paused.
function Server:Close()
  expect_server(self, "Close")
  self.closing = true
  local session = self.session
  if session and not self.polling then
    self.session = nil
    session:close()
  end
end

Server.__close = Server.Close

---Starts a server for a world or an agent, on this machine's loopback address only.
---@param subject tickwood.World|tickwood.Agent
---@param options? tickwood.DebuggerOptions
---@return tickwood.Debugger
function debugger.Serve(subject, options)
  local kind = core.type(subject)
  if kind ~= "world" and kind ~= "agent" then
    local form = "Serve takes a world or an agent, such as bt.World() or node:Spawn(), got %s"
    blame.raise(form, arguments.show(subject))
  end
  options = arguments.options("Serve", options, { port = "integer", edit = "table" })
  local port = options.port or 0
  if port > LAST_PORT then
    blame.raise("Serve: port must be at most %d, got %d", LAST_PORT, port)
  end
  local http = optional.require("tickwood.http")
  optional.require("tickwood.json")
  local documents = options.edit and require("tickwood.editor").open(options.edit)

  local listener, cause, taken = http.listen(port)
  if not listener then
    local problem = taken and "is in use, perhaps by another run of the game"
      or ("cannot be opened (%s)"):format(cause)
    blame.raise("Serve: port %d %s; give another, or none for a free one", port, problem)
  end
  local session = require("tickwood.debugger.session").new(listener, subject)
  local server = { url = listener:url(), session = session }
  if documents then
    session.editor = require("tickwood.editor").new(documents, subject, session.roster)
    server.editor_url = server.url .. "edit"
  end
  return setmetatable(server, Server)
end

return debugger
