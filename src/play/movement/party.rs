//! The party: the player and the followers that retrace the player's trail.

use std::collections::VecDeque;

use super::actor::{Actor, Pose};
use crate::geometry::PixelOffset;
use crate::play::save::snapshot::TrailPoint;

/// The trail length of one step, straight or diagonal, so that followers stop exactly on cells.
const STEP_DISTANCE: u64 = 1 << 16;

#[derive(Clone, Debug)]
pub struct Party {
    pub leader: Actor,
    follower_count: usize,
    /// The leader's poses, oldest first, each with the cumulative distance at that point. Never empty.
    trail: VecDeque<(u64, Pose)>,
    distance_walked: u64,
}

impl Party {
    /// Creates a party with all members on the cell of `leader`.
    pub fn new(leader: Actor, follower_count: usize) -> Self {
        Self { trail: [(0, leader.pose)].into(), leader, follower_count, distance_walked: 0 }
    }

    /// Appends the leader's pose to the trail after substep `completed` of `total`.
    pub fn record_trail(&mut self, completed: i32, total: i32) {
        let to_distance = |substeps: i32| STEP_DISTANCE * substeps as u64 / total as u64;
        self.distance_walked += to_distance(completed) - to_distance(completed - 1);
        self.trail.push_back((self.distance_walked, self.leader.pose));
        let oldest_needed = self.distance_walked.saturating_sub(STEP_DISTANCE * self.follower_count as u64);
        while self.trail.get(1).is_some_and(|&(distance_walked, _)| distance_walked <= oldest_needed) {
            self.trail.pop_front();
        }
    }

    /// Returns the pose of the member at `index`, where 0 is the leader.
    pub fn get_member_pose(&self, index: usize) -> Pose {
        if index == 0 {
            return self.leader.pose;
        }
        let target_distance = self.distance_walked.saturating_sub(STEP_DISTANCE * index as u64);
        let next_index = self.trail.partition_point(|&(distance_walked, _)| distance_walked <= target_distance);
        let pose = self.trail[next_index.saturating_sub(1)].1;
        let frame = if target_distance == 0 { 0 } else { self.leader.pose.frame };
        Pose { frame, diagonal: pose.diagonal.filter(|_| frame > 0), ..pose }
    }

    pub fn list_poses(&self) -> impl Iterator<Item = Pose> {
        (0..=self.follower_count).map(|index| self.get_member_pose(index))
    }

    /// Advances the leader to the end of the step that is in progress, if any.
    pub fn finish_step(&mut self) {
        while let Some((completed, total)) = self.leader.step_progress() {
            self.leader.advance_step();
            self.record_trail(completed + 1, total);
        }
    }

    /// Returns the trail relative to the leader, oldest point first. Empty if there are no followers.
    pub fn capture_trail(&self) -> Vec<TrailPoint> {
        let to_point = |&(distance_walked, pose): &(u64, Pose)| TrailPoint {
            distance: u32::try_from(self.distance_walked - distance_walked).unwrap_or(u32::MAX),
            offset: pose.top_left - self.leader.pose.top_left,
            facing: pose.facing,
            diagonal: pose.diagonal,
            level: pose.level,
        };
        self.trail.iter().filter(|_| self.follower_count > 0).map(to_point).collect()
    }

    /// Restores a captured trail, unless it is empty, out of order, or has a pose that `is_valid` rejects.
    pub fn restore_trail(&mut self, points: &[TrailPoint], is_valid: impl Fn(&Pose) -> bool) {
        let Some(oldest) = points.first().filter(|_| points.is_sorted_by(|a, b| a.distance >= b.distance)) else {
            return;
        };
        let to_entry = |&TrailPoint { distance, offset, facing, diagonal, level }| {
            let pose = Pose { top_left: self.leader.pose.top_left + offset, facing, diagonal, level, frame: 0 };
            (u64::from(oldest.distance - distance), pose)
        };
        let trail: VecDeque<_> = points.iter().map(to_entry).collect();
        if trail.iter().all(|(_, pose)| is_valid(pose)) {
            (self.trail, self.distance_walked) = (trail, oldest.distance.into());
        }
    }

    /// Translates the leader and the trail by `offset`. Must not be called during a step.
    pub fn translate(&mut self, offset: PixelOffset) {
        self.leader.pose.top_left += offset;
        for (_, pose) in self.trail.iter_mut() {
            pose.top_left += offset;
        }
    }
}
