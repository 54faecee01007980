-- Plays the page's part: sends commands, as JSON, to the session of a server in this process.
local bt = require("tickwood")
local commands = require("tickwood.debugger.commands")
local debugger = require("tickwood.debugger")
local json = require("tickwood.json")
local shell = require("tools.shell")

local Desk = {}
Desk.__index = Desk

-- The text of a file with that root, and perhaps more fields.
function Desk.file(root, more)
  return ('{"tickwood": 1, %s"root": %s}\n'):format(more and more .. ", " or "", root)
end

-- A test whose body gets a desk with an empty folder and a world.
function Desk.test(name, body, needs)
  shell.test(name, function(folder)
    local desk = setmetatable({ folder = folder, world = bt.World() }, Desk)
    body(desk, folder)
    if desk.server then
      desk.server:Close()
    end
  end, needs)
end

function Desk:path(name)
  return self.folder.path .. "/" .. name
end

-- Serves one file, which is first given `text`, and opens it.
function Desk:serve(name, text, fields)
  if text then
    self.folder:write(name, text)
  end
  if self.server then
    self.server:Close()
  end
  fields = fields or {}
  fields.path = self:path(name)
  self.server = debugger.Serve(self.world, { edit = { fields } })
  return self:open(name:match("[^/]*$"))
end

function Desk:names()
  local names = {}
  for index, row in ipairs(self:ask("files").files) do
    names[index] = row.name
  end
  return names
end

function Desk:open(name)
  self.id = nil
  for _, row in ipairs(self:ask("files").files) do
    self.id = row.name == name and row.id or self.id
  end
  local opened = self:ask("open")
  self.base = opened.revision
  return opened
end

-- Returns the answer, which has `error` if the command was refused.
function Desk:try(name, fields)
  local command = { edit = name, file = self.id, base = self.base, tab = "one" }
  for key, value in pairs(fields or {}) do
    command[key] = value
  end
  return (json.decode((select(2, commands.run(self.server.session, json.encode(command))))))
end

function Desk:ask(name, fields)
  local answer = self:try(name, fields)
  return answer.error and error(answer.error, 2) or answer
end

function Desk:save(text)
  local answer = self:ask("save", { text = text })
  self.base = answer.outcome == "saved" and answer.revision or self.base
  return answer
end

return Desk
