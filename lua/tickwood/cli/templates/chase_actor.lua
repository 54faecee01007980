-- Stands in for your game's entity, on a line. Returns it, and its blackboard's first values.
return function()
  local wolf = { x = 0, speed = 2, prey = { x = 8, hp = 100 } }

  function wolf:distance_to_prey()
    return math.abs(self.prey.x - self.x)
  end

  function wolf:run_to_prey(dt)
    local step = self.speed * dt
    self.x = math.max(self.x - step, math.min(self.x + step, self.prey.x))
  end

  function wolf:run_from_prey(dt)
    self.x = self.x + (self.x > self.prey.x and 1 or -1) * self.speed * dt
  end

  function wolf:bite()
    self.prey.hp = self.prey.hp - 10
  end

  return wolf, { hp = 100 }
end
