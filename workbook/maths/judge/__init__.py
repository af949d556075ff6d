"""Evaluates trees and decides whether two sides are equal, with none of the code that derived them."""
